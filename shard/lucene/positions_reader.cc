#include "shard/lucene/positions_reader.h"

#include <algorithm>
#include <numeric>

#include "shard/lucene/block_codec.h"

namespace nuthatch::shard {

PositionsReader::PositionsReader(const FieldTerms& field, const TermInfo& term)
    : field_(&field), first_offset_(term.positions_offset), tail_size_(term.total_term_freq % kBlockSize) {
  tail_offset_ = tail_size_ == 0 ? kNowhere : term.positions_offset + term.packed_positions_size;
}

void PositionsReader::AppendGaps(const PositionAnchor& anchor, uint64_t skip, uint64_t total,
                                 std::vector<uint32_t>& positions) {
  uint64_t next = anchor.skipped + skip;
  if (anchor.offset != anchor_offset_ || next / kBlockSize < block_index_) {
    anchor_offset_ = block_offset_ = anchor.offset;
    block_index_ = 0;
  }
  for (const uint64_t end = next + total; next < end;) {
    Load(next / kBlockSize);
    const uint32_t first = next % kBlockSize;
    const uint32_t count = std::min<uint64_t>(end - next, kBlockSize - first);
    if (loaded_offset_ == tail_offset_ && first + count > tail_size_) {
      field_->files().positions.At(tail_offset_).Fail("a term has too few positions");
    }
    positions.insert(positions.end(), gaps_ + first, gaps_ + first + count);
    next += count;
  }
}

void PositionsReader::Append(const PositionAnchor& anchor, uint64_t skip, uint32_t freq,
                             std::vector<uint32_t>& positions) {
  AppendGaps(anchor, skip, freq, positions);
  std::partial_sum(positions.end() - freq, positions.end(), positions.end() - freq);
}

void PositionsReader::ReadAll(std::span<const uint32_t> freqs, std::vector<uint32_t>& positions) {
  positions.clear();
  AppendGaps({first_offset_}, 0, std::accumulate(freqs.begin(), freqs.end(), uint64_t{0}), positions);
  auto next = positions.begin();
  for (const uint32_t freq : freqs) {
    if (freq == 0) field_->files().positions.At(first_offset_).Fail("a document has no positions");
    next = std::partial_sum(next, next + freq, next);
  }
}

void PositionsReader::Load(uint64_t index) {
  if (index == block_index_ && block_offset_ == loaded_offset_) return;
  DataInput input = field_->files().positions.At(block_offset_);
  for (; block_index_ < index; ++block_index_) SkipPatchedBlock(input);
  loaded_offset_ = block_offset_ = input.position();
  if (block_offset_ == tail_offset_) return ReadTail(input);
  ReadPatchedBlock(input, gaps_);
}

void PositionsReader::ReadTail(DataInput input) {
  const bool has_payloads = field_->info().has_payloads;
  const bool has_offsets = field_->info().has_offsets();
  uint32_t payload_length = 0;
  for (uint32_t i = 0; i < tail_size_; ++i) {
    gaps_[i] = input.ReadVInt();
    if (has_payloads) {
      if ((gaps_[i] & 1) != 0) payload_length = input.ReadVInt();
      gaps_[i] >>= 1;
      input.Skip(payload_length);
    }
    if (has_offsets && (input.ReadVInt() & 1) != 0) input.ReadVInt();
  }
}

}  // namespace nuthatch::shard
