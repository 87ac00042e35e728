#include "base/iso_date.h"

#include <chrono>

#include "base/clock.h"
#include "base/strings.h"

namespace nuthatch {
namespace {

// Reads a text from the left. After a failed read, the text can no longer be finished.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  bool Take(std::string_view choices) {
    if (rest_.empty() || !choices.contains(rest_[0])) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void Expect(std::string_view choices) { failed_ |= !Take(choices); }

  bool AtDigit() const { return !rest_.empty() && IsAsciiDigit(rest_[0]); }

  int Number(int min_digits, int max_digits, int max) {
    int number = 0;
    int digits = 0;
    for (; digits < max_digits && AtDigit(); ++digits, rest_.remove_prefix(1)) {
      number = number * 10 + (rest_[0] - '0');
    }
    failed_ |= digits < min_digits || number > max;
    return number;
  }

  bool Finished() const { return rest_.empty() && !failed_; }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

int64_t ScanTimeOfDay(DateScanner& in) {
  int64_t minutes = in.Number(1, 2, 23) * 60;
  in.Expect(":");
  minutes += in.Number(2, 2, 59);
  int64_t millis = in.Take(":") ? in.Number(2, 2, 60) * 1000 : 0;
  if (in.Take(".,")) {
    for (int worth = 100; in.AtDigit(); worth /= 10) millis += in.Number(1, 1, 9) * worth;
  }
  in.Take(" ");
  const bool east = in.Take("+");
  if (east || in.Take("-")) {
    int offset = in.Number(2, 2, 23) * 60;
    if (in.Take(":") || in.AtDigit()) offset += in.Number(2, 2, 59);
    minutes += east ? -offset : offset;
  } else {
    in.Take("Zz");
  }
  return minutes * 60'000 + millis;
}

}  // namespace

std::optional<int64_t> ParseIsoDate(std::string_view text) {
  DateScanner in(text);
  const std::chrono::year year(in.Number(4, 4, 9999));
  in.Expect("-/");
  const int month = in.Number(1, 2, 12);
  in.Expect("-/");
  const std::chrono::year_month_day day = year / month / in.Number(1, 2, 31);
  const int64_t time = in.Take("Tt ") ? ScanTimeOfDay(in) : 0;
  if (!in.Finished() || !day.ok()) return std::nullopt;
  return std::chrono::sys_days(day).time_since_epoch().count() * kSecondsPerDay * 1000 + time;
}

}  // namespace nuthatch
