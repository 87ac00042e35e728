#include "rpc/transport/work_queue.h"

namespace nuthatch::rpc {

WorkQueue::~WorkQueue() {
  const std::lock_guard lock(mutex_);
  is_stopping_ = true;
  for (std::condition_variable* idle : idle_) idle->notify_one();
}

kj::Exception WorkQueue::CaughtException() {
  using Type = kj::Exception::Type;
  try {
    throw;
  } catch (const kj::Exception& error) {
    return error;
  } catch (const SearchError& error) {
    return MakeException(error.kind() == SearchError::Kind::kOverloaded ? Type::OVERLOADED : Type::FAILED,
                         error.what());
  } catch (const std::exception& error) {
    return MakeException(Type::FAILED, error.what());
  }
}

bool WorkQueue::Add(kj::Function<void()> job) {
  std::unique_lock lock(mutex_);
  const bool has_thread = !idle_.empty() || threads_.size() < most_threads_;
  if (!has_thread && jobs_.size() >= capacity_) {
    on_full_();
    return false;
  }
  jobs_.push_back(kj::mv(job));
  if (!idle_.empty()) {
    std::condition_variable* idle = idle_.back();
    idle_.pop_back();
    lock.unlock();
    idle->notify_one();
  } else if (has_thread) {
    threads_.emplace_back([this] { Work(); });
  }
  return true;
}

void WorkQueue::Work() {
  std::condition_variable woken;
  std::unique_lock lock(mutex_);
  while (!is_stopping_) {
    if (jobs_.empty()) {
      idle_.push_back(&woken);
      woken.wait(lock);
      std::erase(idle_, &woken);
      continue;
    }
    {
      kj::Function<void()> job = kj::mv(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
    }
    lock.lock();
  }
}

}  // namespace nuthatch::rpc
