#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "base/error.h"

namespace nuthatch::searcher {

// Reads the clock only now and then, as that costs more than a step of a search.
class DeadlineWatch {
 public:
  explicit DeadlineWatch(std::optional<std::chrono::steady_clock::time_point> deadline = std::nullopt)
      : deadline_(deadline) {}

  // Throws UsageError once the deadline has passed. A unit of work is about a posting or a position.
  void Spend(int64_t work) {
    if ((allowance_ -= work) >= 0) return;
    allowance_ = kWorkBetweenChecks;
    if (deadline_ && std::chrono::steady_clock::now() > *deadline_) {
      throw UsageError("the query ran past its time limit");
    }
  }

 private:
  static constexpr int64_t kWorkBetweenChecks = 1 << 14;

  std::optional<std::chrono::steady_clock::time_point> deadline_;
  int64_t allowance_ = 0;
};

}  // namespace nuthatch::searcher
