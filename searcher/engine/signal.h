#pragma once

#include "searcher/engine/matcher.h"
#include "searcher/engine/searched_segment.h"

namespace nuthatch::searcher {

// The values of one signal in one segment, from 0 to 1.
class SignalReader {
 public:
  // Both must outlive the reader.
  SignalReader(const SignalPlan& plan, const SearchedSegment& segment);

  // True if it is 0 for every document.
  bool empty() const { return links_.empty() && dates_ == nullptr; }

  float Of(uint32_t doc) const;

  // Sets at least the masked lanes to the most that the signal is in them. Precondition: not empty().
  void Bound(Cell cell, uint64_t mask, float* values) const;

 private:
  const SearchedSegment* segment_;
  std::span<const float> links_;
  float pivot_ = 1;
  const shard::NumericColumn* dates_ = nullptr;
  const RecencySignal* recency_ = nullptr;
};

// Scores child * (1 + factor * signal) + addition * signal.
MatcherPtr MatchWithSignal(MatcherPtr child, const SignalReader& signal, float factor, float addition);

}  // namespace nuthatch::searcher
