#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace nuthatch {

// Keeps a fetch task's rests in the segment on HDFS, for the attempt that follows if this one is lost, and
// for the next round. They are written as they happen, outside the job's output: a request that was sent
// stays sent. Times are in microseconds.
class TaskRests {
 public:
  // Gives `local_segment` the rests that an earlier attempt at this task left, and waits out `usual_rest` if
  // there was one. Rests no longer than that need no note.
  TaskRests(const std::string& segment, size_t task, const std::string& local_segment, int64_t usual_rest);

  // A new one is saved within a second. Throws what saving threw.
  void Note(std::string_view host, int64_t rest);

  // Saves what is truly left, from the local segment's log.
  void Finish();

  // For the driver, when the job has ended: joins the tasks' rests into the segment's log.
  static void Gather(const std::string& segment);

 private:
  void SaveNowAndThen(const std::stop_token& stop);

  std::string path_;
  std::string local_log_;
  int64_t usual_rest_;
  std::string inherited_;
  std::mutex mutex_;
  std::map<std::string, int64_t, std::less<>> longest_;
  bool has_news_ = false;
  std::exception_ptr error_;
  std::jthread saver_;
};

}  // namespace nuthatch
