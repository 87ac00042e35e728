#pragma once

// A term's positions in the .pos file: the gaps within each document, all documents in one stream, as
// patched blocks of 128 and then a tail of vints. Only the tail holds payloads and offsets, which we skip.

#include <cstdint>
#include <vector>

#include "shard/lucene/postings_blocks.h"

namespace nuthatch::shard {

// Reads one term's positions for documents in any order, though fastest in theirs.
class PositionsReader {
 public:
  PositionsReader(const FieldTerms& field, const TermInfo& term);

  // Appends the `freq` positions of the document that starts `skip` positions after `anchor`.
  void Append(const PositionAnchor& anchor, uint64_t skip, uint32_t freq, std::vector<uint32_t>& positions);

 private:
  static constexpr uint64_t kNowhere = UINT64_MAX;

  // Decodes the block that is `index` blocks after the one at `anchor_offset_`.
  void Load(uint64_t index);
  void ReadTail(DataInput input);

  const FieldTerms* field_;
  uint64_t tail_offset_;
  uint32_t tail_size_;

  uint64_t anchor_offset_ = kNowhere;
  uint64_t block_index_ = 0;
  uint64_t block_offset_ = 0;
  uint64_t loaded_offset_ = kNowhere;
  uint32_t gaps_[kBlockSize];
};

}  // namespace nuthatch::shard
