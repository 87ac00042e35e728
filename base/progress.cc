#include "base/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>

#include "base/message_watch.h"

#include "base/strings.h"

namespace nuthatch {
namespace {

bool OnTerminal() {
  static const bool terminal = isatty(STDERR_FILENO) == 1;
  return terminal;
}

int64_t ReportIntervalMicros() { return OnTerminal() ? 250'000 : 10'000'000; }

const MessageWatch::Hear* message_watcher = nullptr;

// Writes over the progress line, if one is showing. Text with no line end becomes the progress line.
void WriteToConsole(std::string_view text) {
  static std::mutex mutex;
  static bool line_showing = false;
  const std::lock_guard lock(mutex);
  const std::string bytes = (line_showing ? "\r\x1b[K" : "") + Printable(text);
  std::fwrite(bytes.data(), 1, bytes.size(), stderr);
  line_showing = !text.empty() && !text.ends_with('\n');
}

// A line that wraps cannot be redrawn.
std::string FitTerminal(const std::string& line) {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return line;
  return line.substr(0, size.ws_col - 1U);
}

}  // namespace

MessageWatch::MessageWatch(Hear hear) : hear_(std::move(hear)) { message_watcher = &hear_; }

MessageWatch::~MessageWatch() { message_watcher = nullptr; }

void Log(std::string_view line) {
  if (message_watcher != nullptr) (*message_watcher)(line, false);
  WriteToConsole(fmt::format("{}\n", line));
}

void Warn(std::string_view line) { Log(fmt::format("warning: {}", line)); }

Progress::Progress(std::string step, std::string unit, uint64_t total)
    : step_(std::move(step)),
      unit_(std::move(unit)),
      total_(total),
      next_report_micros_(ReportIntervalMicros()) {}

Progress::~Progress() { WriteToConsole(""); }

void Progress::Add(uint64_t count) {
  done_ += count;
  const int64_t now = stopwatch_.Micros();
  int64_t due = next_report_micros_;
  if (now < due || !next_report_micros_.compare_exchange_strong(due, now + ReportIntervalMicros())) return;
  if (message_watcher != nullptr) (*message_watcher)(Describe(), true);
  WriteToConsole(OnTerminal() ? FitTerminal(Describe()) : Describe() + '\n');
}

std::string Progress::Describe() const {
  const bool bytes = unit_ == "bytes";
  const auto amount = [bytes](uint64_t n) {
    return bytes ? HumanBytes(n) : WithCommas(static_cast<int64_t>(n));
  };
  const uint64_t done = done_;
  const uint64_t total = total_;
  const double rate = static_cast<double>(done) / stopwatch_.Seconds();

  std::string line = fmt::format("{}: {}", step_, amount(done));
  if (unit_ == "%") {
    line += '%';
  } else {
    if (total >= done && total > 0) line += " of " + amount(total);
    if (!bytes) line += " " + unit_;
    line += fmt::format(
        ", {}/s", rate < 10 && !bytes ? fmt::format("{:.1f}", rate) : amount(static_cast<uint64_t>(rate)));
  }
  if (total > done && done > 0)
    line += fmt::format(", {} left", HumanDuration(static_cast<double>(total - done) / rate));
  return line;
}

}  // namespace nuthatch
