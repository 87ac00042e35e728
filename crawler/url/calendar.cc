#include "crawler/url/calendar.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <vector>

#include "base/config.h"
#include "base/strings.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

constexpr std::array<std::string_view, 12> kMonthsInUrls = {"january",   "february", "march",    "april",
                                                            "may",       "june",     "july",     "august",
                                                            "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 8> kCalendarWords = {
    "cal", "calendar", "calendars", "calendario", "calendrier", "kalender", "agenda", "ical"};
constexpr std::array<std::string_view, 4> kYearNames = {"year", "y", "yr", "jahr"};
constexpr std::array<std::string_view, 5> kMonthKeys = {"month", "m", "mo", "mon", "monat"};
constexpr std::array<std::string_view, 8> kDateNames = {"date",  "day", "d",  "week",
                                                        "month", "m",   "ym", "start"};

// A run of digits or of letters.
struct UrlWord {
  std::string_view text;
  char before;  // The separator, or a letter or digit if there is none.
  int number;   // -1 for letters.
};

struct UrlDate {
  int months;
  bool is_certain;   // A name or the ISO form says that it is a date: "/thread/2045/3" need not be one.
  bool in_calendar;  // The URL says so.
  bool has_slug;     // More of the path follows, as in an article's URL.
};

bool IsOneOf(std::string_view word, const auto& names) {
  return std::any_of(names.begin(), names.end(), [word](auto name) { return EqualsIgnoreCase(word, name); });
}

std::vector<UrlWord> WordsOf(std::string_view text) {
  std::vector<UrlWord> words;
  char before = '/';
  for (size_t start = 0, end = 0; start < text.size(); start = end) {
    const bool digits = IsAsciiDigit(text[start]);
    for (end = start; end < text.size() && (digits ? IsAsciiDigit(text[end]) : IsAsciiAlpha(text[end]));)
      ++end;
    if (end == start) {
      before = text[start] == '%' ? '/' : text[start];
      end += text[start] == '%' ? 3 : 1;
      continue;
    }
    const std::string_view word = text.substr(start, end - start);
    words.push_back({word, before, digits && word.size() <= 8 ? static_cast<int>(*ParseInt(word)) : -1});
    before = word.back();
  }
  return words;
}

// From 1 to 12, or 0.
int MonthOf(const UrlWord& word) {
  if (word.number >= 0) return word.text.size() <= 2 && word.number <= 12 ? word.number : 0;
  const auto* name = std::find_if(kMonthsInUrls.begin(), kMonthsInUrls.end(), [&](std::string_view month) {
    return word.text.size() >= 3 && StartsWithIgnoreCase(month, word.text);
  });
  return name == kMonthsInUrls.end() ? 0 : static_cast<int>(name - kMonthsInUrls.begin()) + 1;
}

bool IsDay(const UrlWord& word) { return word.text.size() <= 2 && word.number >= 1 && word.number <= 31; }
bool IsJoined(const UrlWord& word) { return std::string_view("/-._").contains(word.before); }

// The date whose year is in words[at], and where it ends.
std::optional<UrlDate> DateAt(const std::vector<UrlWord>& words, size_t at, bool in_calendar, size_t& end) {
  const UrlWord& word = words[at];
  const size_t digits = word.number < 0 ? 0 : word.text.size();
  const std::string_view name = at > 0 ? words[at - 1].text : "";
  const auto date = [in_calendar](int year, int month, bool certain) -> std::optional<UrlDate> {
    if (year < 1000 || month < 1 || month > 12) return std::nullopt;
    return UrlDate{year * 12 + month - 1, certain || in_calendar, in_calendar, false};
  };
  end = at + 1;
  if (digits == 6 || digits == 8) {
    const int packed = digits == 8 ? word.number / 100 : word.number;
    if (!in_calendar && !IsOneOf(name, kDateNames)) return std::nullopt;
    return date(packed / 100, packed % 100, EqualsIgnoreCase(name, "date"));
  }
  if (digits != 4) return std::nullopt;
  if (end < words.size() && IsJoined(words[end]) && MonthOf(words[end]) > 0) {
    const UrlWord& month = words[end++];
    const bool has_day = end < words.size() && words[end].before == month.before && IsDay(words[end]);
    if (has_day) ++end;
    return date(word.number, MonthOf(month), (has_day && month.before == '-') || IsOneOf(name, kDateNames));
  }
  if (IsOneOf(name, kYearNames)) {
    for (size_t i = 1; i < words.size(); ++i) {
      if (IsOneOf(words[i - 1].text, kMonthKeys))
        return date(word.number, std::max(1, MonthOf(words[i])), true);
    }
    return date(word.number, 1, false);
  }
  // In 3/4/2031 the month is unknown; the year is enough.
  const bool follows_day = at > 0 && IsJoined(word) && (IsDay(words[at - 1]) || MonthOf(words[at - 1]) > 0);
  if (follows_day) return date(word.number, 1, false);
  return in_calendar && word.before == '/' && IsOneOf(name, kCalendarWords) ? date(word.number, 1, true)
                                                                            : std::nullopt;
}

bool HasFourDigits(std::string_view text) {
  size_t run = 0;
  return std::any_of(text.begin(), text.end(),
                     [&run](char c) { return (run = IsAsciiDigit(c) ? run + 1 : 0) == 4; });
}

// The last date in a URL.
std::optional<UrlDate> DateOf(std::string_view url) {
  const std::string_view text = PathAndQueryOf(url);
  if (!HasFourDigits(text)) return std::nullopt;
  const std::vector<UrlWord> words = WordsOf(text);
  const bool in_calendar = std::any_of(
      words.begin(), words.end(), [](const UrlWord& word) { return IsOneOf(word.text, kCalendarWords); });
  for (size_t at = words.size(), end = 0; at-- > 0;) {
    std::optional<UrlDate> date = DateAt(words, at, in_calendar, end);
    if (!date) continue;
    if (end < words.size() && EqualsIgnoreCase(words[end].text, "index")) ++end;
    date->has_slug = end < words.size() && words[end].before != '.' &&
                     words[end].text.data() < text.data() + PathOf(url).size();
    return date;
  }
  return std::nullopt;
}

int MonthsAt(int64_t millis) {
  namespace chrono = std::chrono;
  const chrono::year_month_day day(
      chrono::sys_days(chrono::floor<chrono::days>(chrono::milliseconds(millis))));
  return static_cast<int>(day.year()) * 12 + static_cast<int>(static_cast<unsigned>(day.month())) - 1;
}

int MonthsIn(const Config& config, std::string_view property, int usual_years) {
  return 12 * static_cast<int>(config.Int(property, usual_years, 0, 10'000));
}

}  // namespace

CalendarLimits::CalendarLimits(const Config& config, int64_t now_millis)
    : today_(MonthsAt(now_millis)),
      last_(today_ + MonthsIn(config, "urlfilter.calendar.years.ahead", 3)),
      first_of_calendar_(today_ - MonthsIn(config, "urlfilter.calendar.years.back", 10)),
      first_of_archive_(today_ - MonthsIn(config, "urlfilter.archive.years.back", 35)) {}

bool CalendarLimits::Refuses(std::string_view from, std::string_view to) const {
  const std::optional<UrlDate> target = DateOf(to);
  if (!target || (target->has_slug && !target->in_calendar)) return false;
  const int first = target->in_calendar ? first_of_calendar_ : first_of_archive_;
  const auto is_near = [&](const UrlDate& date) { return date.months >= first && date.months <= last_; };
  if (is_near(*target) || HostOf(from) != HostOf(to)) return false;
  const std::optional<UrlDate> source = DateOf(from);
  if (!source) return false;
  if (!target->is_certain) return is_near(*source) && std::abs(target->months - source->months) <= 12;
  return target->months > today_ ? target->months > source->months : target->months < source->months;
}

}  // namespace nuthatch
