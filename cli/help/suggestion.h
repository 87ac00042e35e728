#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nuthatch {

// "; did you mean NAME?" for the first of the names that is fewest keystrokes from `typed`, or nothing if
// none is near enough to be what was meant.
std::string DidYouMean(std::string_view typed, const std::vector<std::string_view>& names);

}  // namespace nuthatch
