#pragma once

#include <cstdint>
#include <span>

#include "shard/lucene/terms_reader.h"

namespace nuthatch::shard {

inline constexpr int32_t kNoMoreDocs = INT32_MAX;

// Walks one term's documents, deleted ones too, in order. Starts before the first.
class PostingsCursor {
 public:
  PostingsCursor(const FieldTerms& field, const TermInfo& term);

  // Both return the new document, or kNoMoreDocs. Advance never moves backwards.
  int32_t Next();
  int32_t Advance(int32_t target);

  int32_t doc() const;
  uint32_t Freq();

  // The current document's positions, ascending; valid until the cursor moves.
  // Precondition: the field has positions.
  std::span<const uint32_t> Positions();
};

}  // namespace nuthatch::shard
