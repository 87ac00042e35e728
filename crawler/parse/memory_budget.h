#pragma once

#include <cstddef>

#include "base/config.h"

namespace nuthatch {

// How `fetcher.memory.mb` is shared among the documents on their way to a segment, in bytes of bodies.
struct MemoryBudget {
  // A body past this size waits on disk, and needs room in the budget to enter a worker.
  static constexpr size_t kLargeBodyBytes = 2 << 20;

  explicit MemoryBudget(const Config& config) {
    const size_t total = config.Int("fetcher.memory.mb", 256, 16, 1 << 20) << 20;
    arriving = total / 16;
    waiting = total / 16;
    large_in_workers = total / 4;  // At its peak, a worker holds about three times the body.
  }

  size_t arriving;
  size_t waiting;
  size_t large_in_workers;  // One document may pass this alone.
};

}  // namespace nuthatch
