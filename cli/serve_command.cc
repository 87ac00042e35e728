#include <fmt/core.h>

#include <algorithm>

#include "base/directory.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "deploy/front/serve.h"
#include "rpc/transport/addresses.h"
#include "searcher/open_shard.h"

namespace nuthatch {
namespace {

constexpr std::string_view kServeUsage = R"(nutch serve (CRAWL_DIR | INDEX | -servers FILE) [FLAG...]
  -listen HOST:PORT   for HTTP and RPC alike (127.0.0.1:8983)
  -crawl DIR          supplies cached pages, inlinks, crawl status, and the index to deploy; may be on HDFS
  -index INDEX        with -servers, what the dashboard deploys
  -title TEXT         the search page's name
  -template FILE      your own page around the results
  -prefix PATH        serve everything under it
  -origin URL         the address by which users reach it through a proxy; may repeat
  -cors URL           a site whose pages may call the API, or *; may repeat)";

std::vector<std::string> TakeOrigins(Arguments& arguments, std::string_view flag) {
  std::vector<std::string> origins;
  for (const std::string& list : arguments.Values(flag)) {
    for (std::string_view typed : Split(list, ',')) {
      if (typed.ends_with('/')) typed.remove_suffix(1);
      std::string& origin = origins.emplace_back(ToLowerAscii(typed));
      if (origin == "*" && flag == "cors") continue;
      const size_t host = origin.starts_with("https://")  ? 8
                          : origin.starts_with("http://") ? 7
                                                          : origin.size();
      if (host == origin.size() ||
          origin.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.:[]", host) != std::string::npos) {
        throw UsageError(fmt::format("-{} takes a scheme and a host, such as https://example.org, not \"{}\"",
                                     flag, typed));
      }
      if (origin.ends_with(host == 8 ? ":443" : ":80")) origin.resize(origin.rfind(':'));
    }
  }
  return origins;
}

std::string TakePrefix(Arguments& arguments) {
  const std::string typed = arguments.Value("prefix").value_or("");
  std::string prefix;
  for (const std::string_view part : Split(typed, '/')) {
    const auto is_plain = [](char c) {
      return IsAsciiAlpha(c) || IsAsciiDigit(c) || c == '-' || c == '_' || c == '.' || c == '~';
    };
    if (part[0] == '.' || !std::all_of(part.begin(), part.end(), is_plain)) {
      throw UsageError(fmt::format("-prefix takes a plain path, such as /search, not \"{}\"", typed));
    }
    prefix.append("/").append(part);
  }
  return prefix;
}

int RunServe(Arguments& arguments, Config& config) {
  deploy::ServeOptions options{
      .address = rpc::ParseAddress(arguments.Value("listen").value_or("8983"), "-listen"),
      .servers_file = arguments.Value("servers").value_or(""),
      .crawl = arguments.Value("crawl").value_or(""),
      .prefix = TakePrefix(arguments),
      .title = arguments.Value("title").value_or("Search"),
      .public_origins = TakeOrigins(arguments, "origin"),
      .cors_origins = TakeOrigins(arguments, "cors")};
  if (const auto file = arguments.Value("template")) {
    options.page_template = ReadFile(*file);
    if (!options.page_template.contains("{{results}}")) {
      throw Error(fmt::format("{} must be in UTF-8 and hold {{{{results}}}}", *file));
    }
  }
  if (options.servers_file.empty()) {
    options.index = arguments.Rest({"CRAWL_DIR, INDEX or -servers FILE"})[0];
    searcher::RequireLocalIndex(options.index);
    if (options.crawl.empty() && Exists(JoinPath(options.index, "crawldb"))) options.crawl = options.index;
  } else {
    options.index = arguments.Value("index").value_or(options.crawl);
    arguments.Rest({});
  }
  if (!options.crawl.empty()) RequireDirectory(JoinPath(options.crawl, "crawldb"), "crawldb");
  deploy::Serve(options, config);
}

}  // namespace

Command ServeCommand() {
  return {"serve", "serve the search page, the APIs and the dashboard", kServeUsage, RunServe};
}

}  // namespace nuthatch
