#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shard/lucene/positions_reader.h"
#include "shard/lucene/postings_blocks.h"

namespace nuthatch::shard {

inline constexpr int32_t kNoMoreDocs = INT32_MAX;

// Walks one term's documents, deleted ones too, in order. Starts before the first.
class PostingsCursor {
 public:
  PostingsCursor(const FieldTerms& field, const TermInfo& term)
      : field_(&field), term_(term), blocks_(field, term), positions_reader_(field, term) {}

  // Both return the new document, or kNoMoreDocs. Advance stays put if it is at or past `target`.
  int32_t Next() {
    if (index_ + 1 < size_) return doc_ = docs_[++index_];
    return LoadBlock(0);
  }
  int32_t Advance(int32_t target);

  int32_t doc() const { return doc_; }
  uint32_t Freq() const { return freqs_[index_]; }

  // The current document's positions, ascending; valid until the cursor moves.
  // Precondition: the field has positions.
  std::span<const uint32_t> Positions();

 private:
  int32_t LoadBlock(int32_t target);

  const FieldTerms* field_;
  TermInfo term_;
  PostingsBlocks blocks_;
  int32_t doc_ = -1;
  uint32_t index_ = 0;
  uint32_t size_ = 0;
  int32_t docs_[kBlockSize];
  uint32_t freqs_[kBlockSize];

  PositionsReader positions_reader_;
  uint32_t summed_docs_ = 0;  // The block's first documents, whose frequencies add up to summed_freqs_.
  uint64_t summed_freqs_ = 0;
  std::vector<uint32_t> positions_;
};

}  // namespace nuthatch::shard
