#pragma once

// A term's positions in the .pos file: the gaps within each document, all documents in one stream, as
// patched blocks of 128 and then a tail of vints. Only the tail holds payloads and offsets, which we skip.

#include <cstdint>
#include <span>
#include <vector>

#include "shard/lucene/postings_blocks.h"

namespace nuthatch::shard {

// Reads one term's positions for documents in any order, though fastest in theirs.
class PositionsReader {
 public:
  PositionsReader(const FieldTerms& field, const TermInfo& term);

  // Appends the `freq` positions of the document that starts `skip` positions after `anchor`.
  void Append(const PositionAnchor& anchor, uint64_t skip, uint32_t freq, std::vector<uint32_t>& positions);

  // Replaces `positions` with those of every document in turn. `freqs` are all the term's frequencies.
  void ReadAll(std::span<const uint32_t> freqs, std::vector<uint32_t>& positions);

  // Starts loading what Append will need.
  void Prefetch(const PositionAnchor& anchor) const {
    __builtin_prefetch(field_->files().positions.At(anchor.offset).Take(0));
  }

 private:
  static constexpr uint64_t kNowhere = UINT64_MAX;

  void AppendGaps(const PositionAnchor& anchor, uint64_t skip, uint64_t total,
                  std::vector<uint32_t>& positions);
  // Decodes the block that is `index` blocks after the one at `anchor_offset_`.
  void Load(uint64_t index);
  void ReadTail(DataInput input);

  const FieldTerms* field_;
  uint64_t first_offset_;
  uint64_t tail_offset_;
  uint32_t tail_size_;

  uint64_t anchor_offset_ = kNowhere;
  uint64_t block_index_ = 0;
  uint64_t block_offset_ = 0;
  uint64_t loaded_offset_ = kNowhere;
  uint32_t gaps_[kBlockSize];
};

}  // namespace nuthatch::shard
