#pragma once

#include <algorithm>
#include <cstdint>

namespace nuthatch {

// Says when a round should end early, its slow hosts going on in the next. Hosts that are through stand idle
// until then, and the others stand idle in the pause between rounds: it is time once the first loss outweighs
// the second. Times are in microseconds.
class Rollover {
 public:
  explicit Rollover(int64_t pause) : pause_(std::max(pause, kLeastPause)) {}

  // Notes a time in which nothing but politeness and the servers held the round up.
  void Waited(int64_t time, size_t busy_hosts) {
    most_busy_ = std::max(most_busy_, busy_hosts);
    busy_ = busy_hosts;
    waited_ += time;
    lost_ += time * static_cast<int64_t>(most_busy_ - busy_hosts);
  }

  bool IsDue() const {
    return waited_ >= kShortestRound && busy_ > 0 && lost_ > pause_ * static_cast<int64_t>(busy_);
  }

  // Whether what is left, at the rate so far, would do for a head start that lasts the coming pause.
  bool IsNearItsEnd(size_t done, size_t left, int64_t time, double pause_for_page) const {
    const auto pages = static_cast<double>(done);
    return waited_ >= kShortestRound && 3 * left <= done &&
           static_cast<double>(left) * static_cast<double>(time) < kMargin * pause_for_page * pages * pages;
  }

 private:
  static constexpr double kMargin = 3;  // The pause's work is slower beside the fetching.
  static constexpr int64_t kLeastPause = 500'000;
  static constexpr int64_t kShortestRound = 1'000'000;

  int64_t pause_;
  size_t most_busy_ = 0;
  size_t busy_ = 0;
  int64_t waited_ = 0;
  int64_t lost_ = 0;
};

}  // namespace nuthatch
