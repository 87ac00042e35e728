#include <fmt/core.h>

#include "base/clock.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/indexing/crawl_indexer.h"
#include "crawler/cycle/crawl_cycle.h"
#include "crawler/db/generate.h"
#include "crawler/url/url.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

constexpr std::string_view kCrawlUsage =
    "nutch crawl CRAWL_DIR [URL...] [-s SEEDS] [-sm SITEMAPS] [-scope prefix|host|domain|web]\n"
    "            [-include GLOB]... [-exclude GLOB]... [-depth N] [-max-pages N] [-max-host-pages N]\n"
    "            [-refresh] [-watch] [-wait TIME] [-time-limit TIME] [-confirm HOST]... [-servers FILE]\n"
    "            [-nofetch | -fetch-imported] [-rounds N] [-topN N] [-shards N] [OPTION...]\n"
    "       nutch crawl [-s SEEDS] [OPTION...] CRAWL_DIR ROUNDS\n"
    "Options, as in bin/crawl: --size-fetchlist N, --time-limit-fetch MINUTES, --num-threads N,\n"
    "            --num-fetchers N, --num-tasks N, --dedup-group none|host|domain, -i,\n"
    "            --sitemaps-from-hostdb never|always|once";

constexpr double kWatchSeconds = 300;

void TakeCrawlProperties(Arguments& arguments, Config& config) {
  for (const auto& [flag, property] : {std::pair("scope", "crawl.scope"),
                                       {"depth", "scoring.depth.max"},
                                       {"max-pages", "crawl.max.pages"},
                                       {"max-host-pages", "crawl.max.host.pages"},
                                       {"time-limit-fetch", "fetcher.timelimit.mins"},
                                       {"num-threads", "fetcher.threads.fetch"},
                                       {"num-tasks", "mapreduce.job.reduces"}}) {
    if (const auto value = arguments.Value(flag)) config.Set(property, *value, fmt::format("-{}", flag));
  }
  for (const std::string flag : {"include", "exclude"}) {
    const std::vector<std::string> globs = arguments.Values(flag);
    if (!globs.empty()) config.Set("crawl." + flag, Join(globs, " "), "-" + flag);
  }
  if (const auto frequency = arguments.Value("sitemaps-from-hostdb")) {
    if (*frequency != "never" && *frequency != "always" && *frequency != "once")
      throw UsageError(
          fmt::format("--sitemaps-from-hostdb takes never, always or once, not \"{}\"", *frequency));
    if (*frequency == "once")
      Warn("--sitemaps-from-hostdb once is taken as always: a run reads each sitemap once");
    config.Set("sitemap.discover", *frequency == "never" ? "false" : "true", "--sitemaps-from-hostdb");
  }
  config.SetDefault("fetcher.parse", "true");
}

CrawlOptions TakeCrawlOptions(Arguments& arguments) {
  CrawlOptions options{.seeds = arguments.Value("s"),
                       .sitemaps = arguments.Value("sm"),
                       .limit_seconds = arguments.Seconds("time-limit"),
                       .refresh = arguments.Flag("refresh"),
                       .fetch = !arguments.Flag("nofetch"),
                       .fetch_imported = arguments.Flag("fetch-imported")};
  for (const std::string& host : arguments.Values("confirm")) {
    std::string url = HasHttpScheme(host) ? host : "http://" + host;
    if (!NormalizeUrl(url))
      throw UsageError(fmt::format("-confirm takes a host or \"all\", not \"{}\"", host));
    options.confirmed.emplace_back(HostOf(url));
  }
  for (const char* flag : {"topN", "size-fetchlist"}) {
    if (const auto size = arguments.Int(flag, 1)) options.round_size = size;
  }
  for (const char* flag : {"num-fetchers", "num-slaves"}) {
    if (const auto lists = arguments.Int(flag, 1, kMaxFetchLists)) options.fetch_lists = *lists;
  }
  if (arguments.Flag("watch")) options.wait_seconds = kWatchSeconds;
  for (const char* flag : {"w", "wait"}) {
    if (const auto time = arguments.Value(flag); time && *time != "-1")
      options.wait_seconds = ParseSeconds(flag, *time);
  }
  if (!options.fetch && (options.refresh || options.fetch_imported || options.wait_seconds)) {
    throw UsageError("-nofetch cannot go with -refresh, -watch, -wait or -fetch-imported");
  }
  for (const char* flag : {"hostdbupdate", "hostdbgenerate"}) {
    if (arguments.Flag(flag))
      throw UsageError(fmt::format("--{} is for Nutch's own bin/crawl, which runs with this program", flag));
  }
  // Not by fetch time, or a refresh could swap two equal copies.
  options.dedup.SetOrder("score,httpsOverHttp,urlLength");
  if (const auto group = arguments.Value("dedup-group")) options.dedup.SetGroup(*group);
  options.rounds = arguments.Int("rounds").value_or(options.rounds);
  for (const char* flag : {"i", "index"}) arguments.Flag(flag);  // A crawl is always indexed.
  return options;
}

int RunCrawl(Arguments& arguments, Config& config) {
  TakeCrawlProperties(arguments, config);
  CrawlOptions options = TakeCrawlOptions(arguments);
  const std::optional<int64_t> shards = arguments.Int("shards", 1, indexer::kMaxShards);
  const std::optional<std::string> servers = arguments.Value("servers");
  if (servers && !Exists(*servers))
    throw UsageError(fmt::format("there is no file {} for -servers", *servers));
  const std::vector<std::string> words = arguments.Rest({"CRAWL_DIR"}, Arguments::kAnyNumber);
  if (words[0].contains("://") && !IsRemote(words[0]))
    throw UsageError("CRAWL_DIR must come before the URLs");
  if (const auto rounds = words.size() == 2 ? ParseInt(words[1]) : std::nullopt) {
    options.rounds = *rounds < 0 ? INT64_MAX : *rounds;
  } else {
    options.urls.assign(words.begin() + 1, words.end());
  }

  const Stopwatch stopwatch;
  const CrawlPaths paths(words[0]);
  UseHostsFileOf(paths, config);
  Runner runner(config, paths.directory);
  const CrawlIndexer crawl_indexer(paths.directory, shards, config);
  std::optional<indexer::IndexReport> indexed;
  uint64_t deployed = 0;
  std::string deploy_failure;
  options.index = [&](const std::string& crawldb, const std::vector<std::string>& segments) {
    indexed = crawl_indexer.Index(crawldb, segments, runner);
    if (!servers || indexed->generation == deployed) return;
    try {
      Log(Trim(crawl_indexer.Deploy(*servers)));
      deployed = indexed->generation;
      deploy_failure.clear();
    } catch (const Error& error) {
      Warn(deploy_failure =
               fmt::format("the index was not deployed: {}", error.what()));  // The crawl goes on.
    }
  };
  const CrawlReport report = RunCrawlCycle(paths, options, config, runner);

  fmt::print("Crawled {} round{} in {}\n{}", report.rounds, report.rounds == 1 ? "" : "s",
             HumanDuration(stopwatch.Seconds()), report.Describe());
  if (indexed) fmt::print("{}\n", Join(indexed->Describe(), "\n"));
  report.seeds.RequireWellFormed();
  if (indexed) indexed->RequireEnginesFed();
  if (!deploy_failure.empty()) throw Error(deploy_failure);
  return 0;
}

}  // namespace

Command CrawlCommand() {
  return {"crawl", "crawl and index sites; run it again to resume or refresh", kCrawlUsage, RunCrawl};
}

}  // namespace nuthatch
