#pragma once

#include <cstdint>

#include "base/config.h"

namespace nuthatch {

// What one document may take in a parser worker.
struct WorkerLimits {
  explicit WorkerLimits(const Config& config)
      : seconds(config.Double("parser.timeout", 30, -1, 1e6)),
        memory_bytes(config.Int("parser.memory.limit.mb", 1024, 32, 1 << 20) << 20) {}

  double seconds;  // No limit unless positive.
  uint64_t memory_bytes;
};

}  // namespace nuthatch
