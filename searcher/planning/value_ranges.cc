#include "searcher/planning/value_ranges.h"

#include <array>
#include <ctime>

#include "base/strings.h"

namespace nuthatch::searcher {
namespace {

// The first and last column value that a piece of text stands for.
struct ValueSpan {
  int64_t first;
  int64_t last;
};

using DateParts = std::array<int, 6>;  // From year to second.

// Empty if the parts name no real time, unless `carry` lets the 32nd of one month be the 1st of the next.
std::optional<int64_t> MillisOf(const DateParts& parts, bool carry) {
  std::tm time{.tm_sec = parts[5],
               .tm_min = parts[4],
               .tm_hour = parts[3],
               .tm_mday = parts[2],
               .tm_mon = parts[1] - 1,
               .tm_year = parts[0] - 1900};
  const int64_t seconds = timegm(&time);
  const DateParts real = {time.tm_year + 1900, time.tm_mon + 1, time.tm_mday,
                          time.tm_hour,        time.tm_min,     time.tm_sec};
  return carry || real == parts ? std::optional(seconds * 1000) : std::nullopt;
}

// Separators may be left out, as in the 20240309 that Nutch's old searcher took.
std::optional<ValueSpan> DateSpan(std::string_view text) {
  constexpr std::array<std::string_view, 6> kSeparators = {"", "-/.", "-/.", "Tt ", ":", ":"};
  if (text.ends_with('Z')) text.remove_suffix(1);
  DateParts parts = {0, 1, 1, 0, 0, 0};
  size_t count = 0;
  for (; count < parts.size() && !text.empty(); ++count) {
    if (kSeparators[count].contains(text[0])) text.remove_prefix(1);
    size_t digits = 0;
    while (digits < (count == 0 ? 4 : 2) && digits < text.size() && IsAsciiDigit(text[digits])) ++digits;
    if (digits < (count == 0 ? 4 : 1)) return std::nullopt;
    parts[count] = static_cast<int>(*ParseInt(text.substr(0, digits)));
    text.remove_prefix(digits);
  }
  const std::optional<int64_t> first = MillisOf(parts, /*carry=*/false);
  if (count == 0 || !first) return std::nullopt;
  if (count == parts.size() && text.size() == 4 && text[0] == '.' && IsAsciiDigit(text[1])) {
    const std::optional<int64_t> millis = ParseInt(text.substr(1));
    if (millis) return ValueSpan{*first + *millis, *first + *millis};
  }
  if (!text.empty()) return std::nullopt;
  ++parts[count - 1];
  return ValueSpan{*first, *MillisOf(parts, /*carry=*/true) - 1};
}

std::optional<ValueSpan> SpanOf(std::string_view text, shard::FieldKind kind) {
  if (kind == shard::FieldKind::kDate) return DateSpan(text);
  const std::optional<double> number = ParseDouble(text);
  if (!number) return std::nullopt;
  return ValueSpan{shard::EncodeNumber(*number), shard::EncodeNumber(*number)};
}

}  // namespace

RangeQuery ComparisonAsRange(std::string_view text) {
  if (text.starts_with('<') || text.starts_with('>')) {
    const bool or_equal = text.substr(1).starts_with('=');
    const std::string bound(text.substr(or_equal ? 2 : 1));
    if (text[0] == '<') return {.upper = bound, .includes_upper = or_equal};
    return {.lower = bound, .includes_lower = or_equal};
  }
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {std::string(text), std::string(text)};
  return {std::string(text.substr(0, dots)), std::string(text.substr(dots + 2))};
}

std::optional<RangePlan> PlanValueRange(const std::string& field, shard::FieldKind kind,
                                        const RangeQuery& range) {
  RangePlan plan{field};
  if (range.lower) {
    const std::optional<ValueSpan> span = SpanOf(*range.lower, kind);
    if (!span) return std::nullopt;
    plan.min = range.includes_lower ? span->first : span->last + 1;
  }
  if (range.upper) {
    const std::optional<ValueSpan> span = SpanOf(*range.upper, kind);
    if (!span) return std::nullopt;
    plan.max = range.includes_upper ? span->last : span->first - 1;
  }
  return plan;
}

}  // namespace nuthatch::searcher
