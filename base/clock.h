#pragma once

#include <cstdint>
#include <string>

namespace nuthatch {

inline constexpr int64_t kSecondsPerDay = 24 * 60 * 60;

// Milliseconds since 1970, as records store time.
int64_t NowMillis();

// Microseconds on a clock that never steps, for pacing and timing.
int64_t SteadyMicros();

// strftime of a time in milliseconds.
std::string FormatLocalTime(int64_t millis, const char* format);
std::string FormatUtcTime(int64_t millis, const char* format);

// "0.4 s", "42 s", "3 min 5 s", "2 h 10 min".
std::string HumanDuration(double seconds);

class Stopwatch {
 public:
  int64_t Micros() const { return SteadyMicros() - start_; }
  double Seconds() const { return static_cast<double>(Micros()) / 1e6; }

 private:
  int64_t start_ = SteadyMicros();
};

}  // namespace nuthatch
