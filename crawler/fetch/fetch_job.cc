#include "crawler/fetch/fetch_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/clock.h"
#include "crawler/db/list_plan.h"
#include "crawler/fetch/fetch_list.h"
#include "crawler/fetch/fetch_options.h"
#include "crawler/fetch/fetch_tasks.h"
#include "crawler/fetch/task_rests.h"
#include "crawler/parse/worker_process.h"
#include "mapreduce/partitions.h"

namespace nuthatch {
namespace {

// With more, the share that each task has of an address's rate would slow down a host that is alone there.
constexpr size_t kMostUsualLists = 8;
constexpr int64_t kSitesForEachList = 2'000;

// A task holds the index of each part in which it has looked up a redirect's target.
constexpr uint64_t kLargestConsultedCrawlDb = uint64_t{4} << 30;

// Roughly, to choose the number of reducers by.
constexpr uint64_t kSegmentBytesForListByte = 100;

// A task does not see other tasks' hosts stand idle, so a round that may roll over has a longest time.
constexpr int64_t kLeastLongestRound = 600 * kMicrosPerSecond;
constexpr int64_t kRoundForEachPause = 10;

void CheckFetchSettings(const Config& config) {
  static_cast<void>(FetchOptions(config));
  static_cast<void>(WorkerProcess(config));
}

// Any task may have a host at any address, so each gets a share of the rate: a whole number where it can, for
// then no second has more than the rate.
void ShareAddressRate(size_t lists, Config& config) {
  if (lists == 1) return;
  const double share = config.Double(kAddressRateProperty, kUsualAddressRate) / static_cast<double>(lists);
  config.Set(kAddressRateProperty,
             fmt::format("{}", share >= 1 ? std::floor(share) : std::max(share, 0.001)));
}

FetchTaskSettings TaskSettingsFor(const std::string& segment, const RoundOptions& round,
                                  const FetchOptions& options) {
  const auto after = [](int64_t micros) { return NowMillis() + micros / 1000; };
  const bool consults = IsRemote(round.crawldb) &&
                        TableBytes(CurrentTable(round.crawldb, "crawldb")) <= kLargestConsultedCrawlDb;
  return {.segment = segment,
          .tables = {.content = options.store_content, .parse = options.parse},
          .crawldb = consults ? round.crawldb : "",
          .run = round.run,
          .time_limit_at = after(options.time_limit),
          .deadline_at = after(round.deadline ? *round.deadline - SteadyMicros() : INT64_MAX / 4),
          .longest = round.may_roll_over ? std::max(kLeastLongestRound, kRoundForEachPause * round.pause)
                                         : INT64_MAX / 4,
          .may_roll_over = round.may_roll_over,
          .pause = round.pause};
}

}  // namespace

FetchReport RunFetchJob(const std::string& segment, const RoundOptions& options, const Config& config,
                        JobRunner& runner) {
  const FetchTaskSettings settings = TaskSettingsFor(segment, options, FetchOptions(config));
  Job job{.name = "fetch", .runs_once = true};
  uint64_t bytes = 0;
  for (std::string& list : FetchList::FilesOf(segment)) {
    bytes += FileSize(list) * kSegmentBytesForListByte;
    job.inputs.push_back({JobInput::Kind::kWhole, std::move(list)});
  }
  job.partitions =
      StatedPartitions(config).value_or(std::max(job.inputs.size(), runner.PartitionsFor(bytes)));
  const DirectoryLock lock(segment);
  settings.tables.RequireAbsent(segment);

  Config for_tasks = config;
  ShareAddressRate(job.inputs.size(), for_tasks);
  SetFetchTasks(job, for_tasks, settings);
  const std::vector<SegmentTaskNote> notes = RunSegmentJob(job, segment, settings.tables, runner);
  TaskRests::Gather(segment);

  FetchReport report;
  std::optional<ListPlan> plan = ListPlan::Load(segment);
  bool has_joins = false;
  for (const SegmentTaskNote& note : notes) {
    report.Merge(Decode<FetchReport>(note.report));
    if (!plan) continue;
    for (const auto& [host, other] : note.joined) plan->Join(host, other);
    has_joins = has_joins || !note.joined.empty();
  }
  if (has_joins) plan->Save(segment);
  return report;
}

SegmentFetcher::SegmentFetcher(const std::string& place, const Config& config, JobRunner& runner,
                               std::string spill_directory)
    : config_(config), runner_(runner) {
  if (IsRemote(place)) {
    CheckFetchSettings(config);
  } else {
    local_.emplace(config, std::move(spill_directory));
  }
}

size_t UsualFetchLists(const std::string& crawldb, int64_t sites) {
  const size_t by_size = PartFiles(CurrentTable(crawldb, "crawldb")).size();
  const size_t wanted = std::max<size_t>(by_size, sites / kSitesForEachList + 1);
  return std::min({wanted, kMostUsualLists, sites > 0 ? static_cast<size_t>(sites) : SIZE_MAX});
}

}  // namespace nuthatch
