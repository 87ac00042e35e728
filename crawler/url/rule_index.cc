#include "crawler/url/rule_index.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "base/strings.h"

namespace nuthatch {
namespace {

uint32_t FourBytesAt(std::string_view text, size_t at) {
  uint32_t bytes = 0;
  std::memcpy(&bytes, &text[at], sizeof bytes);
  return bytes;
}

bool IsAmong(char c, std::string_view set) { return set.contains(c); }

// Flags, verbs, classes within classes, and escapes that reach past one character.
bool StartsRareSyntax(std::string_view rest, bool in_class) {
  if (rest[0] == '\\')
    return rest.size() < 2 ||
           ((IsAsciiAlpha(rest[1]) || IsAsciiDigit(rest[1])) && !IsAmong(rest[1], "bdswBDSW"));
  if (in_class) return rest[0] == '[';
  return rest.starts_with("[]") || rest.starts_with("[^]") || rest.starts_with("(*") ||
         (rest.starts_with("(?") && !rest.starts_with("(?:"));
}

}  // namespace

std::vector<std::string> RequiredPieces(std::string_view expression) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  bool in_class = false;
  for (size_t i = 0; i < expression.size(); ++i) {
    if (StartsRareSyntax(expression.substr(i), in_class)) return {};
    const bool escaped = expression[i] == '\\';
    const char c = expression[escaped ? ++i : i];
    if (in_class) {
      in_class = escaped || c != ']';
    } else if (escaped ? !IsAsciiAlpha(c) : !IsAmong(c, "()[.^$|?*+{")) {
      if (depth == 0) pieces.back() += c;
    } else {
      if (c == '|' && depth == 0) return {};
      if (IsAmong(c, "?*+{") && !pieces.back().empty()) pieces.back().pop_back();
      while (c == '{' && i + 1 < expression.size() && IsAmong(expression[i + 1], "0123456789, \t}")) ++i;
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      in_class = c == '[';
      pieces.emplace_back();
    }
  }
  return pieces;
}

// A rule is filed under the four bytes that the fewest rules share so far.
void RuleIndex::Add(const std::vector<std::string>& pieces) {
  std::optional<std::pair<size_t, uint32_t>> rarest;
  for (const std::string& piece : pieces) {
    for (size_t at = 0; at + 4 <= piece.size(); ++at) {
      const auto found = by_four_bytes_.find(FourBytesAt(piece, at));
      const std::pair each(found == by_four_bytes_.end() ? 0 : found->second.size(), FourBytesAt(piece, at));
      if (!rarest || each < *rarest) rarest = each;
    }
  }
  (rarest ? by_four_bytes_[rarest->second] : for_every_url_).push_back(size_++);
}

std::vector<uint32_t> RuleIndex::Candidates(std::string_view url) const {
  std::vector<uint32_t> rules;
  for (size_t at = 0; at + 4 <= url.size(); ++at) {
    if (const auto found = by_four_bytes_.find(FourBytesAt(url, at)); found != by_four_bytes_.end())
      rules.insert(rules.end(), found->second.begin(), found->second.end());
  }
  std::sort(rules.begin(), rules.end());
  rules.erase(std::unique(rules.begin(), rules.end()), rules.end());
  const auto middle = rules.insert(rules.end(), for_every_url_.begin(), for_every_url_.end());
  std::inplace_merge(rules.begin(), middle, rules.end());
  return rules;
}

}  // namespace nuthatch
