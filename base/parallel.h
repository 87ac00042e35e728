#pragma once

#include <cstddef>
#include <functional>

namespace nuthatch {

// The number of cores that this process may run on.
size_t CoreCount();

// Calls `task(i)` for each i below `count`, starting them in order on up to `threads` threads, the caller's
// included. After a task throws no new one starts, and the first exception is rethrown when all have ended.
void ParallelFor(size_t count, const std::function<void(size_t)>& task, size_t threads = CoreCount());

}  // namespace nuthatch
