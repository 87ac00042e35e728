#include <fmt/core.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/quoting.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/export/times.h"
#include "crawler/history/crawl_history.h"

namespace nuthatch {
namespace {

struct HistoryView {
  std::optional<int64_t> at;
  bool json;
  bool text;
  bool body;
};

// The signature in a fetch's datum may be that of the version before.
std::string DigestOfVersion(CrawlHistory& history, const PageVersion& version) {
  if (version.stored.status != CrawlStatus::kFetchSuccess) return {};
  return std::string(history.ParseDataOf(version).value_or(ParseData()).content_metadata.Get(kSignatureKey));
}

std::string VersionLine(CrawlHistory& history, const PageVersion& version) {
  const std::string digest = DigestOfVersion(history, version);
  const std::optional<int> code = version.HttpStatus();
  const std::string_view target = version.RedirectTarget();
  return Printable(fmt::format("{}  {:<17}  {:<3}  {:<8.8}  {}{}{}", IsoTime(version.fetch.fetch_time),
                               StatusName(version.fetch.status), code ? std::to_string(*code) : "-",
                               digest.empty() ? "-" : digest, version.url, target.empty() ? "" : " -> ",
                               target));
}

std::string VersionJson(CrawlHistory& history, const PageVersion& version, bool with_text) {
  const auto or_null = [](std::string_view text) { return text.empty() ? "null" : JsonString(text); };
  const std::optional<int> code = version.HttpStatus();
  std::string json = fmt::format(
      R"({{"url":{},"fetch_time":"{}","status":"{}","http_status":{},"digest":{},"redirect":{},"segment":{})",
      JsonString(version.url), IsoTime(version.fetch.fetch_time), StatusName(version.fetch.status),
      code ? std::to_string(*code) : "null", or_null(DigestOfVersion(history, version)),
      or_null(version.RedirectTarget()), JsonString(version.segment));
  if (with_text) {
    const std::optional<ParseData> data = history.ParseDataOf(version);
    const std::optional<ParseText> text = history.TextOf(version);
    json += fmt::format(R"(,"title":{},"text":{})", data ? JsonString(data->title) : "null",
                        text ? JsonString(text->text) : "null");
  }
  return json + '}';
}

void PrintStored(CrawlHistory& history, const PageVersion& version, bool body) {
  std::optional<std::string> bytes;
  if (body) {
    if (auto content = history.ContentOf(version)) bytes = std::move(content->body);
  } else if (const auto text = history.TextOf(version)) {
    bytes = text->text + '\n';
  }
  if (!bytes) {
    throw Error(fmt::format("no {} is stored for this version:\n{}", body ? "body" : "text",
                            VersionLine(history, version)));
  }
  if (isatty(STDOUT_FILENO) != 0) bytes = Printable(*bytes);
  std::fwrite(bytes->data(), 1, bytes->size(), stdout);
}

// Returns false if there was nothing to print.
bool PrintVersions(CrawlHistory& history, std::vector<PageVersion> versions, const HistoryView& view) {
  const bool stored_only = view.body || (view.text && !view.json);
  if (view.at || stored_only) {
    const PageVersion* version = VersionAt(versions, view.at.value_or(INT64_MAX));
    if (version == nullptr) return false;
    versions = {*version};
  }
  for (PageVersion& version : versions) {
    if (stored_only) {
      PrintStored(history, version, view.body);
    } else {
      fmt::print("{}\n",
                 view.json ? VersionJson(history, version, view.text) : VersionLine(history, version));
    }
  }
  return !versions.empty();
}

int RunHistory(Arguments& arguments, Config&) {
  const HistoryView view{TakeTime(arguments, "at"), arguments.Flag("json"), arguments.Flag("text"),
                         arguments.Flag("body")};
  const std::optional<std::string> domain = arguments.Value("domain");
  const std::optional<std::string> prefix = arguments.Value("prefix");
  if (domain && prefix) throw UsageError("give -domain or -prefix, not both");
  if (view.body && (view.json || view.text)) throw UsageError("-body goes with neither -json nor -text");

  bool found = false;
  if (domain || prefix) {
    if (view.body) throw UsageError("-body needs one URL");
    if (view.text && !view.json) throw UsageError("-text needs one URL, or -json");
    const UrlRange range = domain ? UrlRange::Domain(*domain) : UrlRange::Prefix(*prefix);
    CrawlHistory history = CrawlHistory::Open(arguments.Rest({"CRAWL_DIR"})[0]);
    CrawlHistory::Cursor cursor = history.Scan(range);
    for (auto versions = cursor.Next(); !versions.empty(); versions = cursor.Next()) {
      found |= PrintVersions(history, std::move(versions), view);
    }
  } else {
    const std::vector<std::string> words = arguments.Rest({"CRAWL_DIR", "URL"});
    if (!words[1].contains(":/")) {
      throw UsageError(
          fmt::format("\"{}\" is not a whole URL; -domain and -prefix take parts of one", words[1]));
    }
    CrawlHistory history = CrawlHistory::Open(words[0]);
    found = PrintVersions(history, history.Versions(words[1]), view);
  }
  if (!found) Log(view.at ? "No version had been fetched by then" : "No version is stored");
  return found ? 0 : 1;
}

}  // namespace

Command HistoryCommand() {
  return {"history", "show the stored versions of a page, or of a site's pages",
          "nutch history CRAWL_DIR URL [-at TIME] [-json] [-text | -body]\n"
          "       nutch history CRAWL_DIR (-domain DOMAIN | -prefix URL_PREFIX) [-at TIME] [-json [-text]]",
          RunHistory};
}

}  // namespace nuthatch
