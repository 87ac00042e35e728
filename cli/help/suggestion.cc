#include "cli/help/suggestion.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/strings.h"

namespace nuthatch {
namespace {

// Levenshtein's distance, ignoring case.
size_t KeystrokesBetween(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (ToLowerAscii(c) == ToLowerAscii(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string DidYouMean(std::string_view typed, const std::vector<std::string_view>& names) {
  std::string_view nearest;
  size_t least = std::min<size_t>(3, (typed.size() + 1) / 2);  // Most of a short word must be right.
  for (const std::string_view name : names) {
    if (typed.size() >= name.size() + least) continue;
    const size_t keystrokes = KeystrokesBetween(typed, name);
    if (keystrokes >= least) continue;
    least = keystrokes;
    nearest = name;
  }
  return nearest.empty() ? "" : fmt::format("; did you mean {}?", nearest);
}

}  // namespace nuthatch
