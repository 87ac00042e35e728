#pragma once

#include <string_view>

namespace nuthatch {

enum class WildcardExtent { kWholeText, kStartOfText };

// Matches `pattern`, in which `*` stands for any run of bytes and every other byte for itself.
// Strangers write the patterns in robots.txt, so this never backtracks: time is linear in the two sizes.
bool MatchesWildcards(std::string_view pattern, std::string_view text, WildcardExtent extent);

}  // namespace nuthatch
