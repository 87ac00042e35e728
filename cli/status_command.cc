#include <fmt/core.h>

#include <algorithm>

#include "base/clock.h"
#include "base/quoting.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "crawler/cycle/crawl_paths.h"
#include "crawler/status/census.h"
#include "segment/layout.h"
#include "shard/manifest.h"

namespace nuthatch {
namespace {

constexpr size_t kHostsShown = 20;
constexpr double kUsualMaxAge = 2 * kSecondsPerDay;

using NamedHost = std::pair<std::string, Census::Host>;

struct CrawlState {
  explicit CrawlState(const CrawlPaths& paths)
      : census(Census::Take(paths.crawldb)), hosts(census.hosts.begin(), census.hosts.end()) {
    std::stable_sort(hosts.begin(), hosts.end(),
                     [](const NamedHost& a, const NamedHost& b) { return a.second.urls > b.second.urls; });
    segments = Exists(paths.segments) ? ListSegments(paths.segments).size() : 0;
    if (!shard::HasManifest(paths.index)) return;
    index = shard::ReadManifest(paths.index);
    // A run that changes nothing publishes no generation.
    for (const std::string& file : {JoinPath(paths.index, shard::kManifestFile), paths.published}) {
      if (const std::optional<FileFacts> facts = Examine(file))
        indexed_at = std::max(indexed_at, facts->modified_nanos / 1'000'000);
    }
  }

  double IndexAge() const { return static_cast<double>(NowMillis() - indexed_at) / 1000; }

  Census census;
  std::vector<NamedHost> hosts;  // Largest first.
  size_t segments = 0;
  std::optional<shard::Manifest> index;
  int64_t indexed_at = 0;
};

std::vector<std::string> ProblemsOf(const CrawlState& state, double max_age) {
  std::vector<std::string> problems;
  for (const auto& [name, host] : state.census.hosts) {
    if (!host.seed.empty() && !state.census.LeadsToPages(name))
      problems.push_back(fmt::format("{} has no pages; its seed {}: {}", name, host.seed, host.seed_outcome));
  }
  if (!state.index || state.index->LiveDocuments() == 0) {
    problems.emplace_back(state.index ? "the index is empty" : "there is no index");
  } else if (state.IndexAge() > max_age) {
    problems.push_back(fmt::format("the index is too old: it was last brought up to date {} ago (-max-age)",
                                   HumanDuration(state.IndexAge())));
  }
  return problems;
}

std::string StateText(const CrawlState& state) {
  const Census& census = state.census;
  std::string text = state.index
                         ? fmt::format("Index: {} documents in generation {}, up to date at {}\n",
                                       WithCommas(state.index->LiveDocuments()), state.index->generation,
                                       FormatLocalTime(state.indexed_at, "%F %R"))
                         : "Index: none\n";
  if (census.last_fetch > 0)
    text += fmt::format("Last fetch: {}\n", FormatLocalTime(census.last_fetch, "%F %R"));
  text += fmt::format("Segments: {}\nSitemaps and feeds: {}\nRedirects: {}\n", WithCommas(state.segments),
                      WithCommas(census.sitemaps), WithCommas(census.redirects));
  text += census.failing.Describe("Failing for now") + census.gone.Describe("Gone or forbidden") +
          census.without_text.Describe("Fetched, but with no text");
  constexpr std::string_view kRow = "{:>11}{:>11}{:>11}{:>11}{:>11}{:>11}  {}\n";
  text += '\n' + fmt::format(kRow, "URLs", "pages", "unfetched", "due again", "failing", "held back", "host");
  const auto add_row = [&](const std::string& name, const Census::Host& host) {
    text += fmt::format(kRow, WithCommas(host.urls), WithCommas(host.pages), WithCommas(host.waiting),
                        WithCommas(host.due), WithCommas(host.failing), WithCommas(host.held), name);
  };
  for (size_t i = 0; i < state.hosts.size(); ++i) {
    if (i < kHostsShown || state.hosts[i].second.held > 0)
      add_row(state.hosts[i].first, state.hosts[i].second);
  }
  if (state.hosts.size() > 1)
    add_row(fmt::format("all {} hosts", WithCommas(state.hosts.size())), census.all);
  return Printable(text);
}

std::string CountsJson(const Census::Host& host) {
  return fmt::format(R"("urls":{},"pages":{},"unfetched":{},"due":{},"failing":{},"held":{})", host.urls,
                     host.pages, host.waiting, host.due, host.failing, host.held);
}

std::string StateJson(const CrawlState& state, const std::vector<std::string>& problems) {
  const auto host_json = [](const NamedHost& host) {
    return fmt::format(R"({{"host":{},{}}})", JsonString(host.first), CountsJson(host.second));
  };
  return fmt::format(R"({{{},"documents":{},"indexed_at":{},"segments":{},"problems":{},"hosts":{}}})",
                     CountsJson(state.census.all), state.index ? state.index->LiveDocuments() : 0,
                     state.index ? JsonString(FormatUtcTime(state.indexed_at, "%FT%TZ")) : "null",
                     state.segments, JsonArray(problems, JsonString), JsonArray(state.hosts, host_json)) +
         '\n';
}

int RunStatus(Arguments& arguments, Config&) {
  const bool json = arguments.Flag("json");
  const bool check = arguments.Flag("check");
  const double max_age = arguments.Seconds("max-age").value_or(kUsualMaxAge);
  const CrawlState state(CrawlPaths(arguments.Rest({"CRAWL_DIR"})[0]));
  const std::vector<std::string> problems = ProblemsOf(state, max_age);
  if (json || !check) fmt::print("{}", json ? StateJson(state, problems) : StateText(state));
  for (size_t i = 0; !json && i < std::min(problems.size(), kHostsShown); ++i)
    fmt::print("Problem: {}\n", Printable(problems[i]));
  if (!json && problems.size() > kHostsShown)
    fmt::print("{} more problems; -json lists them all\n", problems.size() - kHostsShown);
  return check && !problems.empty() ? 1 : 0;
}

}  // namespace

Command StatusCommand() {
  return {"status", "show how a crawl stands, or check it for cron",
          "nutch status CRAWL_DIR [-check] [-max-age TIME] [-json]", RunStatus};
}

}  // namespace nuthatch
