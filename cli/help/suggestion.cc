#include "cli/help/suggestion.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/strings.h"

namespace nuthatch {
namespace {

// The edit distance, ignoring case. Two neighbours that have changed places count as one.
size_t KeystrokesBetween(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) { return ToLowerAscii(a[i - 1]) == ToLowerAscii(b[j - 1]); };
  std::vector cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      cost[i][j] =
          std::min({cost[i - 1][j - 1] + (same(i, j) ? 0 : 1), cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

}  // namespace

std::string DidYouMean(std::string_view typed, const std::vector<std::string_view>& names) {
  std::string_view nearest;
  size_t least = std::min<size_t>(3, typed.size() / 3 + 1);  // Most of a short word must be right.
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
