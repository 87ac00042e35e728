#include "mapreduce/tasks.h"

#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "mapreduce/groups.h"
#include "mapreduce/split_reader.h"

namespace nuthatch {
namespace {

constexpr size_t kProgressBatch = 256;

// Where sorted inputs are shuffled, a value starts with its input. One from such an input then has its split
// and its place in that, which keep the table's order.
constexpr size_t kInputTagBytes = 4;
constexpr size_t kPlaceBytes = 12;

// Sends records to a sorter.
class ShuffleEmitter final : public Emitter {
 public:
  ShuffleEmitter(const Job& job, bool tagged, size_t split, Sorter& sorter)
      : job_(job), tagged_(tagged), split_(split), sorter_(sorter) {}

  void Emit(std::string_view key, std::string_view value) override { EmitFrom(Values::kEmitted, key, value); }

  void EmitFrom(size_t input, std::string_view key, std::string_view value) {
    if (tagged_) {
      buffer_.clear();
      AppendBigEndian(buffer_, static_cast<uint32_t>(input));
      if (input != Values::kEmitted) {
        AppendBigEndian(buffer_, static_cast<uint32_t>(split_));
        AppendBigEndian(buffer_, count_++);
      }
      value = buffer_.append(value);
    }
    sorter_.Add(job_.partition(key, job_.partitions), key, value);
  }

 private:
  const Job& job_;
  bool tagged_;
  size_t split_;
  uint64_t count_ = 0;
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
  std::string_view Deflated() override { return part_->Deflated(); }
  [[noreturn]] void Reject(std::string_view cause) const override {
    part_->Reject(cause);
    std::unreachable();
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

  std::string_view Value() override {
    return merged_.Value().substr(!tagged_ ? 0 : kInputTagBytes + (Input() == kEmitted ? 0 : kPlaceBytes));
  }

 private:
  MergedStream& merged_;
  std::vector<size_t> inputs_;
  bool tagged_;
};

}  // namespace

Sorter MakeMapSorter(const Job& job, const JobPlan& plan, std::string spill_path, size_t memory_bytes) {
  Sorter::Options options{std::move(spill_path), memory_bytes, job.partitions};
  if (job.combine && !plan.shuffles_sorted)
    options.shrink = [&job](std::unique_ptr<RecordStream> run) { return Combine(job, std::move(run)); };
  return Sorter(std::move(options));
}

void RunMapTask(const Job& job, const JobPlan& plan, const MapTask& task, Sorter& out,
                const Advance& advance) {
  const JobPlan::Split& split = plan.splits[task.number];
  const JobInput& input = job.inputs[split.input];
  ShuffleEmitter emitter(job, plan.shuffles_sorted, task.number, out);
  const std::unique_ptr<Mapper> mapper =
      input.kind == JobInput::Kind::kSorted ? nullptr : job.make_mapper(task);
  const std::unique_ptr<SplitReader> records = OpenSplit(input, split.file, split.begin, split.end);
  uint64_t reported = split.begin;
  try {
    for (size_t count = 1; records->Next(); ++count) {
      if (mapper) {
        mapper->Map(records->Key(), records->Value(), emitter);
      } else {
        emitter.EmitFrom(split.input, records->Key(), records->Value());
      }
      if (count % kProgressBatch != 0) continue;
      const uint64_t position = std::clamp(records->Position(), reported, split.end);
      advance(position - std::exchange(reported, position));
    }
  } catch (const DecodeError& error) {
    records->Reject(error.what());
  }
  if (mapper) mapper->Finish(emitter);
  advance(split.end - reported);
}

void RunReduceTask(const Job& job, const JobPlan& plan, const ReduceTask& task,
                   std::unique_ptr<RecordStream> shuffled, const Advance& advance) {
  std::vector<std::unique_ptr<RecordStream>> streams;
  std::vector<size_t> inputs;
  for (const JobPlan::Merged& table : plan.merged) {
    for (size_t part = 0; part < table.files.size(); ++part) {
      if (table.aligned && part != task.partition) continue;
      std::unique_ptr<RecordStream> stream =
          std::make_unique<PartReader>(table.files[part], job.inputs[table.input].java_class);
      if (!table.aligned) stream = std::make_unique<PartitionFilter>(std::move(stream), job, task.partition);
      streams.push_back(std::move(stream));
      inputs.push_back(table.input);
    }
  }
  streams.push_back(std::move(shuffled));
  inputs.push_back(Values::kEmitted);

  MergedStream merged(std::move(streams), MergedStream::Ties::kByStream);
  ReduceGroups groups(merged, std::move(inputs), plan.shuffles_sorted);
  const std::unique_ptr<Reducer> reducer = job.make_reducer(task);
  try {
    for (size_t count = 1; groups.NextKey(); ++count) {
      reducer->Reduce(groups.Key(), groups);
      if (count % kProgressBatch == 0) advance(kProgressBatch);
    }
  } catch (const DecodeError& error) {
    merged.Reject(error.what());
  }
  reducer->Finish();
}

}  // namespace nuthatch
