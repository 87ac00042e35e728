#include "base/clock.h"

#include <fmt/core.h>

#include <array>
#include <ctime>

namespace nuthatch {
namespace {

int64_t ClockMicros(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

std::string FormatTime(int64_t millis, const char* format, tm* (*split)(const time_t*, tm*)) {
  const time_t seconds = millis / 1000 - (millis % 1000 < 0 ? 1 : 0);
  tm parts{};
  split(&seconds, &parts);
  std::array<char, 128> text{};
  return {text.data(), strftime(text.data(), text.size(), format, &parts)};
}

}  // namespace

int64_t NowMillis() { return ClockMicros(CLOCK_REALTIME) / 1000; }

int64_t SteadyMicros() { return ClockMicros(CLOCK_MONOTONIC); }

std::string FormatLocalTime(int64_t millis, const char* format) {
  return FormatTime(millis, format, localtime_r);
}

std::string FormatUtcTime(int64_t millis, const char* format) { return FormatTime(millis, format, gmtime_r); }

std::string HumanDuration(double seconds) {
  const auto whole = static_cast<int64_t>(seconds);
  if (whole < 10) return fmt::format("{:.1f} s", seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

}  // namespace nuthatch
