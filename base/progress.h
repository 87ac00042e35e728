#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/clock.h"

// Messages for the user, on standard error; results go to standard output. All of it is thread-safe, and
// control characters are replaced.

namespace nuthatch {

void Log(std::string_view line);
void Warn(std::string_view line);

// Shows a long step's count, rate and time left: one redrawn line on a terminal, else a plain line every
// ten seconds. A quick step shows nothing.
class Progress {
 public:
  // `unit` is a plural noun, or "bytes". A `total` of 0 means unknown.
  Progress(std::string step, std::string unit, uint64_t total = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Reads the clock, so hot loops should add in batches. Adding 0 redraws during a wait.
  void Add(uint64_t count);

  void AddToTotal(uint64_t count) { total_ += count; }

 private:
  std::string Describe() const;

  std::string step_;
  std::string unit_;
  Stopwatch stopwatch_;
  std::atomic<uint64_t> total_;
  std::atomic<uint64_t> done_ = 0;
  std::atomic<int64_t> next_report_micros_;
};

}  // namespace nuthatch
