#pragma once

#include <memory>
#include <mutex>

namespace nuthatch {

// The latest of a series of snapshots. Thread-safe.
template <typename T>
class Latest {
 public:
  // Null before the first.
  std::shared_ptr<const T> Get() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }

  void Set(std::shared_ptr<const T> value) {
    const std::lock_guard lock(mutex_);
    value_.swap(value);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const T> value_;
};

}  // namespace nuthatch
