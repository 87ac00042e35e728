#include "searcher/accel/accelerators.h"

#include <algorithm>

#include "shard/segment_reader.h"

namespace nuthatch::searcher {

template <typename T>
std::span<const T> Accelerators::ArrayAt(uint64_t offset, uint64_t count) const {
  shard::DataInput input = file_.At(offset);
  if (offset % alignof(T) != 0 || count > input.remaining() / sizeof(T)) input.Fail("an array is misplaced");
  return {reinterpret_cast<const T*>(input.Take(count * sizeof(T))), count};
}

Accelerators::Accelerators(const shard::SegmentReader& segment) {
  const std::optional<shard::DataInput> file = segment.OpenSideFile(kAcceleratorsFormat);
  if (!file) return;
  file_ = *file;
  const uint64_t end = file_.size() - sizeof(uint64_t);
  const uint64_t count = file_.At(end).ReadLong();
  entries_ = ArrayAt<TermEntry>(end - count * sizeof(TermEntry), count);
}

TermEntry Accelerators::Find(const shard::TermInfo& term) const {
  if (term.doc_freq == 1) return {};
  const auto found = std::partition_point(
      entries_.begin(), entries_.end(), [&](const TermEntry& entry) { return entry.key < term.docs_offset; });
  return found != entries_.end() && found->key == term.docs_offset ? *found : TermEntry();
}

std::span<const BlockEntry> Accelerators::Blocks(const TermEntry& entry, const shard::TermInfo& term) const {
  if (entry.blocks == 0) return {};
  return ArrayAt<BlockEntry>(entry.blocks, (term.doc_freq + shard::kBlockSize - 1) / shard::kBlockSize);
}

std::optional<PairList> Accelerators::Pair(const TermEntry& first, const TermEntry& second) const {
  if (first.pair_row == 0 || second.pair_row == 0) return std::nullopt;
  if (first.rank >= second.rank)
    return FindPair(file_.At(first.pair_row), PairKey(second.rank, Side::kAfter));
  return FindPair(file_.At(second.pair_row), PairKey(first.rank, Side::kBefore));
}

}  // namespace nuthatch::searcher
