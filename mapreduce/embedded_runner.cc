#include "mapreduce/embedded_runner.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "base/directory.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/sort/sorter.h"
#include "mapreduce/groups.h"
#include "mapreduce/plan.h"
#include "mapreduce/split_reader.h"

namespace nuthatch {
namespace {

constexpr size_t kProgressBatch = 256;
constexpr size_t kInputTagBytes = 4;

// Sends records to one thread's sorter.
class ShuffleEmitter final : public Emitter {
 public:
  ShuffleEmitter(const Job& job, bool tagged, Sorter& sorter) : job_(job), tagged_(tagged), sorter_(sorter) {}

  void Emit(std::string_view key, std::string_view value) override { EmitFrom(Values::kEmitted, key, value); }

  void EmitFrom(size_t input, std::string_view key, std::string_view value) {
    if (tagged_) {
      buffer_.clear();
      AppendBigEndian(buffer_, static_cast<uint32_t>(input));
      value = buffer_.append(value);
    }
    sorter_.Add(job_.partition(key, job_.partitions), key, value);
  }

 private:
  const Job& job_;
  bool tagged_;
  Sorter& sorter_;
  std::string buffer_;
};

// One partition's share of a part that is partitioned another way.
class PartitionFilter final : public RecordStream {
 public:
  PartitionFilter(std::unique_ptr<RecordStream> part, const Job& job, size_t partition)
      : part_(std::move(part)), job_(job), partition_(partition) {}

  bool Next() override {
    while (part_->Next()) {
      key_ = part_->Key();
      if (job_.partition(key_, job_.partitions) == partition_) return true;
    }
    return false;
  }

  std::string_view Value() override { return part_->Value(); }
  [[noreturn]] void Reject(std::string_view cause) const override {
    part_->Reject(cause);
    __builtin_unreachable();
  }

 private:
  std::unique_ptr<RecordStream> part_;
  const Job& job_;
  size_t partition_;
};

class ReduceGroups final : public Groups {
 public:
  // `inputs` has the input of each of the merged streams.
  ReduceGroups(MergedStream& merged, std::vector<size_t> inputs, bool tagged)
      : Groups(merged), merged_(merged), inputs_(std::move(inputs)), tagged_(tagged) {}

  size_t Input() const override {
    if (!tagged_) return inputs_[merged_.Source()];
    const auto tag = LoadBigEndian<uint32_t>(merged_.Value().data());
    return tag == UINT32_MAX ? kEmitted : tag;
  }

  std::string_view Value() override { return merged_.Value().substr(tagged_ ? kInputTagBytes : 0); }

 private:
  MergedStream& merged_;
  std::vector<size_t> inputs_;
  bool tagged_;
};

class JobRun {
 public:
  JobRun(const Job& job, EmbeddedRunner::Options options, std::string output)
      : job_(job),
        options_(options),
        output_(std::move(output)),
        plan_(JobPlan::Make(job, options.threads)),
        spills_(JoinPath(output_, ".spills")) {}

  Counters Run() {
    MapAll();
    Progress progress(job_.name, "keys");
    ParallelFor(
        job_.partitions, [&](size_t partition) { Reduce(partition, progress); }, options_.threads);
    return totals_;
  }

 private:
  void MapAll() {
    const size_t threads = std::min(options_.threads, plan_.splits.size());
    for (size_t thread = 0; thread < threads; ++thread) {
      Sorter::Options sorting{JoinPath(spills_.Path(), std::to_string(thread)), options_.sort_bytes,
                              job_.partitions};
      if (job_.combine && !plan_.shuffles_sorted) {
        sorting.shrink = [this](std::unique_ptr<RecordStream> run) { return Combine(job_, std::move(run)); };
      }
      sorters_.emplace_back(std::move(sorting));
    }
    Progress progress(job_.name + ", reading", "bytes", plan_.map_bytes);
    std::atomic<size_t> next_split = 0;
    ParallelFor(
        threads,
        [&](size_t thread) {
          ShuffleEmitter out(job_, plan_.shuffles_sorted, sorters_[thread]);
          try {
            for (size_t i = next_split++; i < plan_.splits.size(); i = next_split++)
              Map(plan_.splits[i], out, progress);
          } catch (...) {
            next_split = plan_.splits.size();
            throw;
          }
          sorters_[thread].Finish();
        },
        threads);
  }

  void Map(const JobPlan::Split& split, ShuffleEmitter& out, Progress& progress) {
    const JobInput& input = job_.inputs[split.input];
    Counters counters;
    const std::unique_ptr<Mapper> mapper =
        input.kind == JobInput::Kind::kSorted ? nullptr : job_.make_mapper({split.input, counters});
    const std::unique_ptr<SplitReader> records = OpenSplit(input, split.file, split.begin, split.end);
    uint64_t reported = split.begin;
    try {
      for (size_t count = 1; records->Next(); ++count) {
        if (mapper) {
          mapper->Map(records->Key(), records->Value(), out);
        } else {
          out.EmitFrom(split.input, records->Key(), records->Value());
        }
        if (count % kProgressBatch != 0) continue;
        const uint64_t position = std::clamp(records->Position(), reported, split.end);
        progress.Add(position - std::exchange(reported, position));
      }
    } catch (const DecodeError& error) {
      records->Reject(error.what());
    }
    if (mapper) mapper->Finish(out);
    progress.Add(split.end - reported);
    AddToTotals(counters);
  }

  void Reduce(size_t partition, Progress& progress) {
    std::vector<std::unique_ptr<RecordStream>> streams;
    std::vector<size_t> inputs;
    for (const JobPlan::Merged& table : plan_.merged) {
      for (size_t part = 0; part < table.files.size(); ++part) {
        if (table.aligned && part != partition) continue;
        std::unique_ptr<RecordStream> stream =
            std::make_unique<PartReader>(table.files[part], job_.inputs[table.input].java_class);
        if (!table.aligned) stream = std::make_unique<PartitionFilter>(std::move(stream), job_, partition);
        streams.push_back(std::move(stream));
        inputs.push_back(table.input);
      }
    }
    std::vector<const Sorter*> sorters;
    sorters.reserve(sorters_.size());
    for (const Sorter& sorter : sorters_) sorters.push_back(&sorter);
    streams.push_back(Sorter::Open(sorters, partition));
    inputs.push_back(Values::kEmitted);

    MergedStream merged(std::move(streams), MergedStream::Ties::kByStream);
    ReduceGroups groups(merged, std::move(inputs), plan_.shuffles_sorted);
    Counters counters;
    const std::unique_ptr<Reducer> reducer = job_.make_reducer({partition, counters, output_});
    try {
      for (size_t count = 1; groups.NextKey(); ++count) {
        reducer->Reduce(groups.Key(), groups);
        if (count % kProgressBatch == 0) progress.Add(kProgressBatch);
      }
    } catch (const DecodeError& error) {
      merged.Reject(error.what());
    }
    reducer->Finish();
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
  ScratchDirectory spills_;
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
