#pragma once

#include <kj/async.h>
#include <kj/function.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "rpc/client/dialer.h"

namespace nuthatch::rpc {

// Runs blocking work for an event loop, on threads of its own.
class WorkQueue {
 public:
  // At most `capacity` jobs wait; `on_full` hears of each that is turned away. Threads start as they are
  // needed.
  WorkQueue(
      size_t threads, size_t capacity, std::function<void()> on_full = [] {})
      : most_threads_(threads), capacity_(capacity), on_full_(std::move(on_full)) {}
  ~WorkQueue();

  // Promises what `work` returns. It fails as OVERLOADED if the queue is full, or if `work` throws a
  // SearchError of that kind. Work whose promise is dropped before it starts is not done.
  template <typename Work>
  auto Run(Work work) -> kj::Promise<decltype(work())> {
    auto pair = kj::newPromiseAndCrossThreadFulfiller<decltype(work())>();
    const bool added = Add([work = std::move(work), fulfiller = kj::mv(pair.fulfiller)]() mutable {
      if (!fulfiller->isWaiting()) return;
      try {
        if constexpr (std::is_void_v<decltype(work())>) {
          work();
          fulfiller->fulfill();
        } else {
          fulfiller->fulfill(work());
        }
      } catch (...) {
        fulfiller->reject(CaughtException());
      }
    });
    if (!added)
      return MakeException(kj::Exception::Type::OVERLOADED,
                           "too many requests are waiting; try again shortly");
    return kj::mv(pair.promise);
  }

 private:
  static kj::Exception CaughtException();

  bool Add(kj::Function<void()> job);
  void Work();

  size_t most_threads_;
  size_t capacity_;
  std::function<void()> on_full_;
  std::mutex mutex_;
  std::deque<kj::Function<void()>> jobs_;
  // The last to rest is the first to be woken, as its caches and connections are the warmest.
  std::vector<std::condition_variable*> idle_;
  bool is_stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace nuthatch::rpc
