#include "base/sort/sorter.h"

#include <fmt/core.h>

#include "base/error.h"

namespace nuthatch {

Sorter::Sorter(Options options)
    : options_(std::move(options)), buffer_(options_.memory_bytes), runs_(options_.partitions) {}

void Sorter::Add(size_t partition, std::string_view key, std::string_view value) {
  const size_t bytes = key.size() + value.size();
  if (bytes > kMaxRecordBytes) throw Error(fmt::format("the record for {:.200} is over 1 GiB", key));
  if (buffer_.MemoryBytes() + bytes > options_.memory_bytes) Spill();
  buffer_.Add(partition, key, value);
}

void Sorter::Spill() {
  if (!spill_) spill_.emplace(options_.spill_path);
  buffer_.Sort();
  for (size_t partition = 0; partition < options_.partitions; ++partition) {
    std::unique_ptr<RecordStream> records = buffer_.Open(partition);
    if (options_.shrink) records = options_.shrink(std::move(records));
    const SpillFile::Run run = spill_->Append(*records);
    if (run.begin != run.end) runs_[partition].push_back(run);
  }
  buffer_.Clear();
}

void Sorter::Finish() {
  buffer_.Sort();
  if (spill_) spill_->Finish();
}

std::unique_ptr<RecordStream> Sorter::Open(const std::vector<const Sorter*>& sorters, size_t partition) {
  std::vector<std::unique_ptr<RecordStream>> streams;
  for (const Sorter* sorter : sorters) {
    for (const SpillFile::Run run : sorter->runs_[partition]) streams.push_back(sorter->spill_->Open(run));
    streams.push_back(sorter->buffer_.Open(partition));
  }
  if (streams.size() == 1) return std::move(streams[0]);
  return std::make_unique<MergedStream>(std::move(streams), MergedStream::Ties::kByValue);
}

}  // namespace nuthatch
