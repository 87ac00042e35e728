#include "mapreduce/embedded_runner.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "base/directory.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "mapreduce/tasks.h"

namespace nuthatch {
namespace {

class JobRun {
 public:
  JobRun(const Job& job, EmbeddedRunner::Options options, std::string output)
      : job_(job),
        options_(options),
        output_(std::move(output)),
        plan_(JobPlan::Make(job, {.reducers_at_once = options.threads, .least_splits = 2 * options.threads})),
        scratch_(JoinPath(output_, ".spills")) {}

  Counters Run() {
    MapAll();
    Progress progress(job_.name, "keys");
    ParallelFor(job_.partitions, [&](size_t partition) { Reduce(partition, progress); }, options_.threads);
    return totals_;
  }

 private:
  void MapAll() {
    const size_t threads = std::min(options_.threads, plan_.splits.size());
    for (size_t thread = 0; thread < threads; ++thread) {
      sorters_.push_back(MakeMapSorter(
          job_, plan_, JoinPath(scratch_.Path(), ".spill-" + std::to_string(thread)), options_.sort_bytes));
    }
    Progress progress(job_.name + ", reading", "bytes", plan_.map_bytes);
    std::atomic<size_t> next_split = 0;
    ParallelFor(
        threads,
        [&](size_t thread) {
          try {
            for (size_t i = next_split++; i < plan_.splits.size(); i = next_split++)
              Map(i, sorters_[thread], progress);
          } catch (...) {
            next_split = plan_.splits.size();
            throw;
          }
          sorters_[thread].Finish();
        },
        threads);
  }

  void Map(size_t split, Sorter& out, Progress& progress) {
    Counters counters;
    RunMapTask(job_, plan_, {plan_.splits[split].input, counters, split, output_, scratch_.Path()}, out,
               [&](uint64_t bytes) { progress.Add(bytes); });
    AddToTotals(counters);
  }

  void Reduce(size_t partition, Progress& progress) {
    std::vector<const Sorter*> sorters;
    sorters.reserve(sorters_.size());
    for (const Sorter& sorter : sorters_) sorters.push_back(&sorter);
    Counters counters;
    RunReduceTask(job_, plan_, {partition, counters, output_, scratch_.Path()},
                  Sorter::Open(sorters, partition), [&](uint64_t keys) { progress.Add(keys); });
    AddToTotals(counters);
  }

  void AddToTotals(const Counters& counters) {
    const std::lock_guard lock(mutex_);
    for (const auto& [name, value] : counters) totals_[name] += value;
  }

  const Job& job_;
  EmbeddedRunner::Options options_;
  std::string output_;
  JobPlan plan_;
  ScratchDirectory scratch_;
  std::deque<Sorter> sorters_;
  std::mutex mutex_;
  Counters totals_;
};

}  // namespace

EmbeddedRunner::Options EmbeddedRunner::Options::From(const Config& config) {
  return {
      static_cast<size_t>(config.Int("mapreduce.local.threads", static_cast<int64_t>(CoreCount()), 1, 1024)),
      static_cast<size_t>(config.Int("mapreduce.task.io.sort.mb", 32, 1, 2047)) << 20};
}

Counters EmbeddedRunner::Run(const Job& job, const std::string& output) {
  return JobRun(job, options_, output).Run();
}

size_t EmbeddedRunner::PartitionsFor(uint64_t input_bytes) const {
  // A small table stays in one part, as on Nutch's local runner.
  return input_bytes < (2 << 20) ? 1 : options_.threads;
}

}  // namespace nuthatch
