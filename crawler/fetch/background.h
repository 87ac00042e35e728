#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <utility>

namespace nuthatch {

// Runs `work` on a thread that gives way to the fetcher, as do the threads that it starts.
template <typename Work>
auto InBackground(int niceness, Work work) {
  return std::async(std::launch::async, [niceness, work = std::move(work)]() mutable {
    setpriority(PRIO_PROCESS, gettid(),
                getpriority(PRIO_PROCESS, 0) + niceness);  // Linux has one for each thread.
    return work();
  });
}

template <typename T>
bool IsReady(const std::future<T>& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace nuthatch
