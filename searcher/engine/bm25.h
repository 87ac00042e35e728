#pragma once

#include <cstdint>
#include <span>

#include "searcher/accel/range_table.h"
#include "searcher/engine/matcher.h"
#include "searcher/engine/plan.h"

namespace nuthatch::searcher {

// How BM25 treats the lengths of one field of one segment.
class FieldLengths {
 public:
  // `norms` is empty if the field has none.
  FieldLengths(const shard::FieldTerms& field, std::span<const uint8_t> norms, const Bm25& bm25);

  bool Serves(const shard::FieldTerms& field, const Bm25& bm25) const {
    return &field == field_ && bm25.k1 == bm25_.k1 && bm25.b == bm25_.b &&
           bm25.average_length == bm25_.average_length;
  }

  // The norms from `doc` to the end of its range.
  const uint8_t* NormsFrom(uint32_t doc) const { return norms_ + (doc & doc_mask_); }
  // By norm, what a frequency is multiplied with to give 1 / drag.
  const float* inverse_norms() const { return inverse_norms_; }
  float InverseDrag(uint32_t doc, float freq) const { return freq * inverse_norms_[*NormsFrom(doc)]; }
  float drag_per_grade() const { return drag_per_grade_; }

 private:
  const shard::FieldTerms* field_;
  Bm25 bm25_;
  const uint8_t* norms_;
  uint32_t doc_mask_;
  float drag_per_grade_;
  float inverse_norms_[256];
};

// Scores the frequencies that `occurrences` gives for documents. For larger cells, where lengths differ, its
// values must bound 1 / drag instead. `lengths` must outlive the result.
MatcherPtr MatchBm25(MatcherPtr occurrences, const FieldLengths& lengths, float weight);

}  // namespace nuthatch::searcher
