#pragma once

#include <cstddef>
#include <cstdint>

#include "searcher/accel/cells.h"

namespace nuthatch::searcher {

// A value for each child of one cell. Those outside the mask mean nothing.
struct Lanes {
  uint64_t mask = 0;
  float values[kLanes] = {};
};

// The loops over 64 lanes, in the widest instructions that this CPU has.
struct LaneKernels {
  // The lanes whose value is at least `floor`.
  uint64_t (*at_least)(const float* values, float floor);
  // The masked lane with the greatest value. Precondition: the mask is not empty.
  uint32_t (*greatest)(const float* values, uint64_t mask);
  // Adds the masked lanes to `sums`, and returns at_least(sums, floor).
  uint64_t (*add)(const Lanes& lanes, float floor, float* sums);
  // Sets `values` to the masked lanes, and to 0 elsewhere. Returns at_least(values, floor).
  uint64_t (*assign)(const Lanes& lanes, float floor, float* values);
  // The lanes of `sums` that would fall under `floor` without the masked lanes.
  uint64_t (*short_without)(const Lanes& lanes, float floor, const float* sums);
  // Lowers `values` to the lanes, masked or not.
  void (*lower)(const Lanes& lanes, float* values);
  // Folds the masked lanes into `values`, keeping the greatest so far in `best`: the result is the
  // greatest plus `share` times the others.
  void (*blend)(const Lanes& lanes, float share, float* best, float* values);

  // BM25 from bounds on 1 / drag.
  void (*score_bounds)(const Lanes& inverse_drags, float weight, float* scores);
  // BM25 from frequencies. Loads the norms of whole groups of eight lanes.
  void (*score_docs)(const Lanes& freqs, const uint8_t* norms, const float* inverse_norms, float weight,
                     float* scores);

  // From a range table's grades, one for each bit of `present`: bounds on 1 / drag, or with a weight above 0
  // on the score.
  void (*read_grades)(const uint8_t* grades, uint64_t present, float drag_per_grade, float weight,
                      float* bounds);
  // The documents of a range table's range that are `among` those wanted; with `freqs`, their frequencies.
  uint64_t (*read_range)(const uint8_t* range, uint64_t among, float* freqs);
  // The same with their BM25 scores.
  uint64_t (*score_range)(const uint8_t* range, uint64_t among, const uint8_t* norms,
                          const float* inverse_norms, float weight, float* scores);
  // Keeps in `docs` what each of `ranges` holds, and returns those not left empty. `window` stands at a
  // window with the ranges `present`, none of which starts past `last_offset`.
  uint64_t (*sift_ranges)(const uint8_t* window, uint64_t present, size_t last_offset, uint64_t ranges,
                          uint64_t* docs);
  uint32_t (*count)(uint64_t mask);
  uint32_t (*count_all)(const uint64_t* masks, uint64_t among);
};

const LaneKernels& ChooseLaneKernels();

// Lucene's form of BM25, which never falls as its argument grows, rounding included.
inline float Bm25Score(float weight, float inverse_drag) { return weight - weight / (1 + inverse_drag); }

// Stands in for 1 / 0, and leaves room for sums and products.
inline constexpr float kGreatestInverse = 1e18F;

}  // namespace nuthatch::searcher
