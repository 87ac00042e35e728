#pragma once

#include <cstddef>
#include <optional>

#include "base/config.h"

namespace nuthatch {

// The number of reducers that the user has asked for, which wins over any that a job or a runner would
// choose.
inline std::optional<size_t> StatedPartitions(const Config& config) {
  const size_t stated = config.Int("mapreduce.job.reduces", 0, 1, 99'999);
  return stated > 0 ? std::optional(stated) : std::nullopt;
}

}  // namespace nuthatch
