#include "crawler/cycle/crawl_cycle.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/clock.h"
#include "base/config.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/cycle/intake.h"
#include "crawler/cycle/publisher.h"
#include "crawler/cycle/unfinished.h"
#include "crawler/db/generate.h"
#include "crawler/db/update.h"
#include "crawler/fetch/fetch_job.h"
#include "crawler/fetch/head_start.h"
#include "crawler/parse/parse_segment.h"
#include "crawler/url/scope.h"
#include "segment/layout.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

// Each host should have work for a good while, or the pauses between rounds would count.
constexpr int64_t kUsualRoundSize = 50'000;
constexpr int64_t kLargestUsualRound = 250'000;
constexpr int64_t kRoundSizeForEachSite = 50;
constexpr int64_t kUsualListOnCluster = 250'000;

// A smaller round's pause is mostly what any pause costs.
constexpr int64_t kLeastPagesToExtrapolate = 1'000;

// Where a head start's list is made.
constexpr std::string_view kNextRound = ".next";

bool IsStopAsked() { return Exists(".STOP"); }

class Cycle {
 public:
  Cycle(const CrawlPaths& paths, const CrawlOptions& options, const Config& config, JobRunner& runner)
      : paths_(paths),
        options_(options),
        config_(config),
        runner_(runner),
        fetcher_(std::in_place, paths.directory, config, runner, JoinPath(paths.directory, ".bodies")),
        run_{NowMillis(), options.refresh, options.limit_seconds.has_value(), options.fetch_imported},
        confirmed_(options.confirmed) {
    if (options.limit_seconds)
      deadline_ = SteadyMicros() + static_cast<int64_t>(*options.limit_seconds * 1e6);
  }

  CrawlReport Run() {
    RemoveAll(JoinPath(paths_.directory, kNextRound));  // A killed run may have left it.
    report_.seeds = TakeInSeeds(paths_, options_, config_, runner_);
    Import();
    for (const std::string& segment : UnfinishedSegments(paths_.crawldb, paths_.segments)) {
      if (!options_.fetch && !IsFetched(segment)) continue;
      Log(fmt::format("Finishing {}", segment));
      ++report_.rounds;
      if (!IsFetched(segment)) Resume(segment);
      TakeIn(segment);
    }
    for (int64_t round = 0; options_.fetch && round < options_.rounds && !IsStopAsked() && !IsOutOfTime();
         ++round) {
      if (RunRounds() || (FreePlaces() && RunRounds())) continue;
      if (!options_.wait_seconds) break;
      if (round + 1 < options_.rounds) {
        Publish();
        Wait();
      }
    }
    if (IsStopAsked()) Log("Stopping, as there is a file .STOP in the working directory");
    if (IsOutOfTime()) DescribeShortfall();
    fetcher_.reset();  // Frees its memory and its workers for the indexer.
    Publish();
    return report_;
  }

 private:
  using Meanwhile = decltype(RoundOptions::meanwhile);

  bool IsOutOfTime() const { return deadline_ && SteadyMicros() >= *deadline_; }

  // Rounds that the user counts stand for depth, so each must be whole.
  bool MayRollOver() const { return options_.rounds == INT64_MAX; }

  void Import() {
    const size_t count = TakeInImports(paths_, options_, config_, runner_);
    report_.imports += static_cast<int64_t>(count);
    is_published_ = is_published_ && count == 0;
  }

  GenerateOptions NextRound() const {
    const bool is_on_cluster = IsRemote(paths_.directory);
    const size_t lists =
        options_.fetch_lists.value_or(is_on_cluster ? UsualFetchLists(paths_.crawldb, sites_) : 1);
    const int64_t usual =
        is_on_cluster   ? kUsualListOnCluster * static_cast<int64_t>(lists)
        : MayRollOver() ? std::clamp(kRoundSizeForEachSite * sites_, kUsualRoundSize, kLargestUsualRound)
                        : kUsualRoundSize;
    const int64_t size = options_.round_size.value_or(usual);
    return {.top_n = size,
            .fetchers = lists,
            .run = run_,
            .site_share =
                MayRollOver() && sites_ > 1 ? std::max(size / sites_, kRoundSizeForEachSite / 5) : INT64_MAX};
  }

  GenerateReport GenerateRound(const std::string& segments_directory) {
    const Stopwatch generating;
    GenerateReport generated = Generate(paths_.crawldb, segments_directory, NextRound(), config_, runner_);
    report_.over_limit = generated.over_limit;
    if (!generated.segments.empty()) sites_ = generated.sites;
    pause_ += generating.Micros();
    return generated;
  }

  void BeginRound(int64_t urls) {
    Log(fmt::format("Round {}: {} URL{}", ++report_.rounds, WithCommas(urls), urls == 1 ? "" : "s"));
    if (attempted_ == 0 || !publisher_.IsDueInMidRun()) return;
    if (has_doubts_) Guard(false);
    publisher_.PublishInMidRun();
  }

  // A round, and those that follow it with a head start. False if the last brought no news.
  bool RunRounds() {
    GenerateReport generated = GenerateRound(paths_.segments);
    if (generated.segments.empty()) return false;
    std::string segment = generated.segments[0];
    for (bool is_ending = false;; is_ending = IsStopAsked()) {
      if (generated.urls > 0) BeginRound(generated.urls);
      std::optional<ScratchDirectory> next;
      const auto meanwhile = [&](const std::string& head_start, bool wants_list) {
        TakeIn(segment);
        if (!wants_list) return;
        generated = GenerateRound(next.emplace(JoinPath(paths_.directory, kNextRound)).Path());
        if (!generated.segments.empty()) GiveListToHeadStart(generated.segments[0], head_start);
      };
      const FetchReport fetched = Fetch(segment, is_ending, MayRollOver() ? meanwhile : Meanwhile());
      if (fetched.head_start.empty()) return TakeIn(segment) || fetched.has_rolled_over;
      segment = fetched.head_start;
      if (IsFetched(segment)) {
        TakeIn(segment);
        return true;
      }
      if (!generated.segments.empty()) GiveScopeToHeadStart(generated.segments[0], segment);
    }
  }

  // False if the segment had tried to fetch nothing.
  bool TakeIn(const std::string& segment) {
    if (!IsParsed(segment)) report_.fetch.parse.Merge(ParseSegment(segment, config_, {}, runner_));
    is_published_ = false;
    const Stopwatch updating;
    const UpdateReport updated = UpdateCrawlDb(paths_.crawldb, {segment}, {.guard = false}, config_, runner_);
    pause_ = 2 * updating.Micros();  // Committing the segment takes about as long again.
    attempted_ += updated.attempted;
    last_attempted_ = updated.attempted;
    has_doubts_ = updated.doubted > 0;
    return updated.attempted > 0;
  }

  // Whether a killed run made the segment's list under other rules.
  bool IsOutdated(const std::string& segment) const {
    return Exists(JoinPath(segment, kScopeFileName)) &&
           !Scope::Load(segment, Config()).HasRulesOf(Scope::Load(paths_.crawldb, Config()));
  }

  void Resume(const std::string& segment) {
    const bool is_outdated = IsOutdated(segment);
    // A head start may have got its list, and not yet the scope that goes with it.
    if (!is_outdated && Exists(JoinPath(segment, kScopeFileName)))
      GiveScopeToHeadStart(paths_.crawldb, segment);
    Fetch(segment, is_outdated, nullptr);
  }

  FetchReport Fetch(const std::string& segment, bool ends_with_what_it_has, Meanwhile meanwhile) {
    const double pause_for_page = IsRemote(segment) || last_attempted_ < kLeastPagesToExtrapolate
                                      ? 0
                                      : static_cast<double>(pause_) / static_cast<double>(last_attempted_);
    FetchReport fetched =
        fetcher_->Fetch(segment, {paths_.crawldb, run_, ends_with_what_it_has ? 0 : deadline_, MayRollOver(),
                                  pause_, pause_for_page, std::move(meanwhile)});
    report_.fetch.Merge(fetched);
    return fetched;
  }

  // A page that has moved or gone keeps its place under the limits until the loss guard has let it go.
  bool FreePlaces() {
    if (report_.over_limit == 0 || !has_doubts_ ||
        std::exchange(attempted_when_freed_, attempted_) == attempted_)
      return false;
    Guard(true);
    return true;
  }

  void Publish() {
    if (has_doubts_) Guard(true);
    std::exchange(is_published_, true) ? publisher_.NoteUpToDate() : publisher_.Publish();
  }

  void Guard(bool run_has_ended) {
    using Stage = GuardOptions::Stage;
    const Stage stage = !run_has_ended ? Stage::kMidRun : is_cut_short_ ? Stage::kCutShort : Stage::kWhole;
    const std::string before = report_.guard.Describe();
    report_.guard = GuardAgainstLosses(paths_.crawldb, {run_.start, stage, confirmed_}, config_, runner_);
    is_published_ = false;
    if (!run_has_ended) return;
    confirmed_.clear();
    has_doubts_ = !report_.guard.hosts.empty();
    if (const std::string now = report_.guard.Describe(); options_.wait_seconds && now != before) {
      for (const std::string_view line : Split(now, '\n')) Log(line);
    }
  }

  void DescribeShortfall() {
    const int64_t left = CountDue(paths_.crawldb, run_, config_, runner_);
    if (left == 0) return;
    is_cut_short_ = true;
    report_.shortfall =
        fmt::format("Out of time: {} URLs are still due, and come first in the next run\n", WithCommas(left));
    if (attempted_ == 0) return;
    const double share = static_cast<double>(attempted_) / static_cast<double>(attempted_ + left);
    report_.shortfall +=
        fmt::format("The work does not fit in -time-limit: at this rate it needs at least {}\n",
                    HumanDuration(*options_.limit_seconds / share));
  }

  void Wait() {
    Log(fmt::format("Nothing is due; waiting {}", HumanDuration(*options_.wait_seconds)));
    for (const Stopwatch waited;
         waited.Seconds() < *options_.wait_seconds && !IsStopAsked() && !IsOutOfTime();) {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
    run_.start = NowMillis();
    run_.refresh = false;
    publisher_.BeginRun();
    Import();
  }

  const CrawlPaths& paths_;
  const CrawlOptions& options_;
  const Config& config_;
  JobRunner& runner_;
  std::optional<SegmentFetcher> fetcher_;
  CrawlRun run_;
  std::vector<std::string> confirmed_;
  std::optional<int64_t> deadline_;
  int64_t sites_ = 0;  // In the last round.
  int64_t pause_ = 0;  // Between the last two rounds, in microseconds.
  int64_t attempted_ = 0;
  int64_t last_attempted_ = 0;
  int64_t attempted_when_freed_ = 0;
  bool is_cut_short_ = false;
  bool has_doubts_ = true;
  bool is_published_ = false;
  CrawlReport report_;
  Publisher publisher_{paths_, options_, config_, runner_};
};

}  // namespace

std::string CrawlReport::Describe() const {
  std::string text = imports > 0 ? fmt::format("Imported segments taken in: {}\n", WithCommas(imports)) : "";
  text += fetch.Describe();
  if (over_limit > 0) text += fmt::format("Past the limit of depth or pages: {}\n", WithCommas(over_limit));
  return text + guard.Describe() + shortfall;
}

CrawlReport RunCrawlCycle(const CrawlPaths& paths, const CrawlOptions& options, const Config& config,
                          JobRunner& runner) {
  CheckCrawlInput(paths, options, config);
  std::optional<DirectoryLock> lock;  // Outlasts the fetcher's files.
  Cycle cycle(paths, options, config, runner);
  CreateDirectories(paths.directory);
  lock.emplace(paths.directory);
  return cycle.Run();
}

}  // namespace nuthatch
