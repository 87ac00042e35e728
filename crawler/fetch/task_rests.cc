#include "crawler/fetch/task_rests.h"

#include <chrono>

#include "base/directory.h"
#include "crawler/fetch/rest_log.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr std::string_view kTaskRestsDirectory = ".task-rests";

}  // namespace

TaskRests::TaskRests(const std::string& segment, size_t task, const std::string& local_segment,
                     int64_t usual_rest)
    : path_(JoinPath(JoinPath(segment, kTaskRestsDirectory), PartName(task))),
      local_log_(RestLog::PathIn(local_segment)),
      usual_rest_(usual_rest) {
  if (Exists(path_)) {
    WriteFile(local_log_, inherited_ = ReadFile(path_));
    std::this_thread::sleep_for(std::chrono::microseconds(usual_rest));
  } else {
    CreateDirectories(ParentPath(path_));
    WriteFile(path_, "");
  }
  saver_ = std::jthread([this](const std::stop_token& stop) { SaveNowAndThen(stop); });
}

void TaskRests::Note(std::string_view host, int64_t rest) {
  if (rest <= usual_rest_) return;
  const std::lock_guard lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  int64_t& longest = longest_[std::string(host)];
  has_news_ = has_news_ || rest > longest;
  longest = std::max(longest, rest);
}

void TaskRests::SaveNowAndThen(const std::stop_token& stop) {
  std::condition_variable_any never_told;
  std::unique_lock lock(mutex_);
  while (!never_told.wait_for(lock, stop, std::chrono::milliseconds(500),
                              [&] { return stop.stop_requested(); })) {
    if (!std::exchange(has_news_, false)) continue;
    std::string text = inherited_;
    for (const auto& [host, rest] : longest_) text += RestLog::Line(host, rest, true);
    lock.unlock();
    try {
      ReplaceFile(path_, text);
      lock.lock();
    } catch (...) {
      lock.lock();
      error_ = std::current_exception();
      return;
    }
  }
}

void TaskRests::Finish() {
  saver_ = {};
  ReplaceFile(path_, Exists(local_log_) ? ReadFile(local_log_) : "");
}

void TaskRests::Gather(const std::string& segment) {
  const std::string directory = JoinPath(segment, kTaskRestsDirectory);
  std::string text;
  for (const std::string& name : ListDirectory(directory)) {
    if (!name.starts_with('.')) text += ReadFile(JoinPath(directory, name));
  }
  if (!text.empty()) ReplaceFile(RestLog::PathIn(segment), text);
  RemoveAll(directory);
}

}  // namespace nuthatch
