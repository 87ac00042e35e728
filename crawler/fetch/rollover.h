#pragma once

#include <algorithm>
#include <cstdint>

namespace nuthatch {

// Says when a round should end early, its slow hosts going on in the next. Hosts that are through stand idle
// until then, and the others lose by the pause between rounds: it is time once the first loss outweighs the
// second. Times are in microseconds, and `done` is the number of pages that the round has dealt with.
class Rollover {
 public:
  // As in RoundOptions.
  Rollover(int64_t pause, double pause_for_page)
      : pause_(static_cast<double>(std::max(pause, kLeastPause))), pause_for_page_(pause_for_page) {}

  // Notes a time in which nothing but politeness and the servers held the round up. `now` counts from its
  // start.
  void Waited(int64_t time, size_t busy_hosts, int64_t now) {
    now_ = now;
    most_busy_ = std::max(most_busy_, busy_hosts);
    busy_ = busy_hosts;
    if (20 * busy_hosts < 19 * level_) fell_at_ = now_;
    if (20 * busy_hosts < 19 * level_ || busy_hosts > level_) level_ = busy_hosts;
    waited_ += time;
    lost_ += static_cast<double>(time) * static_cast<double>(most_busy_ - busy_hosts);
  }

  // Never while hosts are finishing in a wave: those that it cut off would lack their last pages' links for a
  // whole round.
  bool IsDue(size_t done) const {
    return now_ >= std::max(kShortestRound, fell_at_ + kCalm) && busy_ > 0 &&
           lost_ > std::max(pause_, PauseAfter(done)) * static_cast<double>(busy_);
  }

  // Whether to commit what is done beside the fetching of what is left, so that the pause will be short.
  bool IsTimeToSplit(size_t done, size_t left) const {
    const double time_left = static_cast<double>(now_) * static_cast<double>(left) /
                             static_cast<double>(std::max<size_t>(done, 1));
    return waited_ >= kShortestRound && PauseAfter(done) >= kLeastPauseToSplit && 3 * left <= done &&
           time_left < kSlowingInBackground * PauseAfter(done);
  }

 private:
  static constexpr int64_t kLeastPause = 500'000;
  static constexpr int64_t kShortestRound = 1'000'000;
  static constexpr int64_t kCalm = 200'000;
  static constexpr double kLeastPauseToSplit = 1'500'000;
  static constexpr double kSlowingInBackground = 5;

  double PauseAfter(size_t done) const { return pause_for_page_ * static_cast<double>(done); }

  double pause_;
  double pause_for_page_;
  int64_t now_ = 0;
  size_t most_busy_ = 0;
  size_t busy_ = 0;
  size_t level_ = 0;     // Of busy hosts.
  int64_t fell_at_ = 0;  // When their number was last a twentieth under the level.
  int64_t waited_ = 0;
  double lost_ = 0;
};

}  // namespace nuthatch
