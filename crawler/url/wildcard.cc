#include "crawler/url/wildcard.h"

#include <cstring>

namespace nuthatch {

bool MatchesWildcards(std::string_view pattern, std::string_view text, WildcardExtent extent) {
  const bool whole = extent == WildcardExtent::kWholeText;
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return whole ? text == pattern : text.starts_with(pattern);
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);

  // Taking each literal piece at its first occurrence leaves the most text for the pieces after it.
  while (star != std::string_view::npos) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    const std::string_view piece = pattern.substr(0, star);
    if (whole && star == std::string_view::npos) return text.ends_with(piece);
    if (piece.empty()) continue;
    const void* found = memmem(text.data(), text.size(), piece.data(), piece.size());
    if (found == nullptr) return false;
    text.remove_prefix(static_cast<const char*>(found) - text.data() + piece.size());
  }
  return true;
}

}  // namespace nuthatch
