#pragma once

// Numbers in forms that sort as plain bytes once written big-endian.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace nuthatch {

// Higher scores first, and NaN last.
inline uint32_t ScoreRank(float score) {
  if (std::isnan(score)) return UINT32_MAX;
  const auto bits = std::bit_cast<uint32_t>(score);
  return std::signbit(score) ? bits : bits ^ INT32_MAX;
}

inline float ScoreOfRank(uint32_t rank) {
  return std::bit_cast<float>(rank > INT32_MAX ? rank : rank ^ INT32_MAX);
}

// Later times first.
inline uint64_t TimeRank(int64_t millis) { return static_cast<uint64_t>(millis) ^ INT64_MAX; }

// Lets a mapper drop records that cannot be among the `count` lowest ranks of a job.
class RankCutoff {
 public:
  explicit RankCutoff(uint64_t count) : count_(count) {}

  bool Admits(uint64_t rank) const { return rank <= cutoff_; }

  // Notes a record that was emitted.
  void Add(uint64_t rank) {
    if (count_ == 0 || count_ > kMaxCount) return;
    ranks_.push_back(rank);
    if (ranks_.size() <= count_ + count_ / 4) return;
    std::nth_element(ranks_.begin(), ranks_.begin() + static_cast<int64_t>(count_) - 1, ranks_.end());
    ranks_.resize(count_);
    cutoff_ = ranks_.back();
  }

 private:
  static constexpr uint64_t kMaxCount = 4'000'000;  // Bounds the memory; past it, all is admitted.

  uint64_t count_;
  uint64_t cutoff_ = UINT64_MAX;
  std::vector<uint64_t> ranks_;
};

}  // namespace nuthatch
