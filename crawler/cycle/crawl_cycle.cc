#include "crawler/cycle/crawl_cycle.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/clock.h"
#include "base/config.h"
#include "base/directory.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/cycle/unfinished.h"
#include "crawler/db/generate.h"
#include "crawler/db/invert.h"
#include "crawler/db/seeds.h"
#include "crawler/db/selector.h"
#include "crawler/db/update.h"
#include "crawler/fetch/fetcher.h"
#include "crawler/parse/parse_segment.h"
#include "crawler/url/scope.h"
#include "crawler/url/url.h"
#include "segment/layout.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr double kLeastSecondsBetweenIndexing = 60;
constexpr double kCrawlingPerIndexing = 10;  // By time.

bool IsStopAsked() { return Exists(".STOP"); }

class Cycle {
 public:
  Cycle(const CrawlPaths& paths, const CrawlOptions& options, const Config& config, JobRunner& runner)
      : paths_(paths), options_(options), config_(config), runner_(runner), fetcher_(std::in_place, config) {}

  CrawlReport Run() {
    InjectSeeds();
    for (const std::string& segment : UnfinishedSegments(paths_.crawldb, paths_.segments)) {
      Log(fmt::format("Finishing {}", segment));
      ++report_.rounds;
      Finish(segment);
    }
    for (int64_t round = 0; round < options_.rounds && !IsStopAsked(); ++round) {
      if (RunRound()) {
        const double pause = std::max(kLeastSecondsBetweenIndexing, kCrawlingPerIndexing * indexing_seconds_);
        if (since_indexing_.Seconds() > pause) Index();
      } else if (!options_.wait_seconds) {
        break;
      } else if (round + 1 < options_.rounds) {
        Index();
        Wait();
      }
    }
    if (IsStopAsked()) Log("Stopping, as there is a file .STOP in the working directory");
    fetcher_.reset();  // Frees its memory and its workers for the indexer.
    Index();
    return report_;
  }

 private:
  void InjectSeeds() {
    const auto inject = [&](const std::string& seeds) {
      report_.seeds +=
          Inject(paths_.crawldb, seeds, {.known = InjectOptions::Known::kMarkAsSeed}, config_, runner_);
    };
    if (options_.seeds) inject(*options_.seeds);
    if (!options_.seeds && options_.urls.empty() && !config_.Entries("crawl.").empty()) {
      const DirectoryLock lock(paths_.crawldb);
      ReplaceFile(JoinPath(paths_.crawldb, kScopeFileName), Scope::Load(paths_.crawldb, config_).Serialize());
    }
    if (!options_.urls.empty()) {
      const ScratchDirectory scratch(JoinPath(paths_.directory, ".seeds"));
      const std::string file = JoinPath(scratch.Path(), "arguments");
      WriteFile(file, Join(options_.urls, "\n"));
      inject(file);
    }
  }

  // False if it brought no news.
  bool RunRound() {
    const GenerateOptions generate{
        .top_n = options_.round_size, .fetchers = options_.fetch_lists, .run_start = run_start_};
    const GenerateReport generated = Generate(paths_.crawldb, paths_.segments, generate, config_, runner_);
    if (generated.segments.empty()) return false;
    Log(fmt::format("Round {}: {} URL{}", ++report_.rounds, WithCommas(generated.urls),
                    generated.urls == 1 ? "" : "s"));
    return Finish(generated.segments[0]).attempted > 0;
  }

  UpdateReport Finish(const std::string& segment) {
    if (!IsFetched(segment)) report_.fetch.Merge(Fetch(segment));
    if (!IsParsed(segment)) report_.fetch.parse.Merge(ParseSegment(segment, config_, {}));
    is_indexed_ = false;
    return UpdateCrawlDb(paths_.crawldb, {segment}, {}, config_, runner_);
  }

  FetchReport Fetch(const std::string& segment) {
    TableLookup crawldb(CurrentTable(paths_.crawldb, "crawldb"), CrawlDatum::kJavaClass);
    const Selector selector(config_, NowMillis(), run_start_);
    return fetcher_->FetchSegment(segment, [&](std::string_view url) {
      const std::vector<CrawlDatum> known = crawldb.Find<CrawlDatum>(url);
      return !known.empty() && selector.Judge(url, known[0], Encode(known[0])) == Selector::Verdict::kWait;
    });
  }

  void Index() {
    if (is_indexed_ || !Exists(paths_.segments)) return;
    const Stopwatch stopwatch;
    std::vector<std::string> parsed = ListSegments(paths_.segments);
    std::erase_if(parsed, [](const std::string& segment) { return !IsParsed(segment); });
    if (parsed.empty()) return;

    std::vector<std::string> fresh = parsed;
    std::erase_if(fresh, [inverted = InvertedSegments(paths_.linkdb)](const std::string& segment) {
      return std::binary_search(inverted.begin(), inverted.end(), BaseName(segment));
    });
    if (!fresh.empty())
      InvertLinks(paths_.linkdb, fresh, {.normalize = false, .filter = false}, config_, runner_);
    Deduplicate(paths_.crawldb, options_.dedup, config_, runner_);
    options_.index(parsed);
    is_indexed_ = true;
    indexing_seconds_ = stopwatch.Seconds();
    since_indexing_ = {};
  }

  void Wait() {
    Log(fmt::format("Nothing is due; waiting {}", HumanDuration(*options_.wait_seconds)));
    for (const Stopwatch waited; waited.Seconds() < *options_.wait_seconds && !IsStopAsked();) {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
    run_start_ = NowMillis();
  }

  const CrawlPaths& paths_;
  const CrawlOptions& options_;
  const Config& config_;
  JobRunner& runner_;
  std::optional<Fetcher> fetcher_;
  int64_t run_start_ = NowMillis();
  bool is_indexed_ = false;
  double indexing_seconds_ = 0;
  Stopwatch since_indexing_;
  CrawlReport report_;
};

// Throws for what would stop the crawl at once, so that a mistake leaves no directory behind.
void CheckCrawlInput(const CrawlPaths& paths, const CrawlOptions& options, const Config& config) {
  for (const std::string& typed : options.urls) {
    if (std::string url = typed; !NormalizeUrl(url) || typed.find_first_of("\r\n") != std::string::npos) {
      throw UsageError(fmt::format("\"{}\" is not a URL that starts with http:// or https://", typed));
    }
  }
  if (options.seeds) ListSeedFiles(*options.seeds);
  if (!options.seeds && options.urls.empty()) CurrentTable(paths.crawldb, "crawldb");
  Scope::ForNewCrawl(config);
  const Selector selector(config, 0, std::nullopt);
}

}  // namespace

CrawlPaths::CrawlPaths(std::string crawl_directory)
    : directory(std::move(crawl_directory)),
      crawldb(JoinPath(directory, "crawldb")),
      linkdb(JoinPath(directory, "linkdb")),
      segments(JoinPath(directory, "segments")) {}

CrawlReport RunCrawlCycle(const CrawlPaths& paths, const CrawlOptions& options, const Config& config,
                          JobRunner& runner) {
  CheckCrawlInput(paths, options, config);
  Cycle cycle(paths, options, config, runner);
  CreateDirectories(paths.directory);
  const DirectoryLock lock(paths.directory);
  return cycle.Run();
}

}  // namespace nuthatch
