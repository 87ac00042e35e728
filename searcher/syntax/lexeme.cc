#include "searcher/syntax/lexeme.h"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>

#include "base/utf8.h"

namespace nuthatch::searcher {
namespace {

// Reads the run of \uXXXX escapes at `offset`, which may hold surrogate pairs, as UTF-8.
std::string ReadUnicodeEscapes(std::string_view text, size_t& offset) {
  icu::UnicodeString units;
  while (text.substr(offset).starts_with("\\u") && offset + 6 <= text.size()) {
    const char* digits = text.data() + offset + 2;
    uint16_t unit = 0;
    if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) break;
    units.append(static_cast<char16_t>(unit));
    offset += 6;
  }
  std::string result;
  return units.toUTF8String(result);
}

// Reads one end of a range into `bound`, which stays empty for *.
bool ReadRangeBound(std::string_view query, size_t& offset, std::optional<std::string>& bound) {
  offset += SpaceLength(query.substr(offset));
  if (query.substr(offset).starts_with('"')) {
    const size_t close = FindUnescaped(query, "\"", offset + 1);
    if (close == std::string_view::npos) return false;
    bound = Unescape(query.substr(offset + 1, close - offset - 1));
    offset = close + 1;
  } else {
    const std::string_view text = query.substr(offset, query.find_first_of(" ]}", offset) - offset);
    if (text.empty()) return false;
    if (text != "*") bound = Unescape(text);
    offset += text.size();
  }
  offset += SpaceLength(query.substr(offset));
  return true;
}

}  // namespace

void ThrowSyntaxError(std::string_view query, size_t offset, std::string_view cause) {
  throw QueryError(fmt::format("syntax error at position {} of the query: {}",
                               CodePoints(query.substr(0, offset)).size() + 1, cause));
}

size_t SpaceLength(std::string_view text) {
  constexpr std::string_view kIdeographicSpace = "\u3000";
  size_t length = 0;
  while (length < text.size()) {
    const char next = text[length];
    if (next == ' ' || next == '\t' || next == '\n' || next == '\r') {
      ++length;
    } else if (text.substr(length).starts_with(kIdeographicSpace)) {
      length += kIdeographicSpace.size();
    } else {
      break;
    }
  }
  return length;
}

size_t NumberLength(std::string_view text) {
  const auto digits_end = [&](size_t from) {
    return std::min(text.find_first_not_of("0123456789", from), text.size());
  };
  const size_t whole = digits_end(0);
  if (whole == 0 || !text.substr(whole).starts_with('.')) return whole;
  const size_t fraction = digits_end(whole + 1);
  return fraction > whole + 1 ? fraction : whole;
}

LexemeKind OperatorKind(std::string_view word) {
  if (word == "AND" || word == "&&") return LexemeKind::kAnd;
  if (word == "OR" || word == "||") return LexemeKind::kOr;
  return word == "NOT" ? LexemeKind::kNot : LexemeKind::kWord;
}

bool HasWildcard(std::string_view word) {
  return FindUnescaped(word, "*", 0) != std::string_view::npos ||
         FindUnescaped(word, "?", 0) != std::string_view::npos;
}

std::string Unescape(std::string_view text) {
  std::string result;
  for (size_t offset = 0; offset < text.size();) {
    if (text[offset] == '\\' && offset + 1 < text.size()) {
      const std::string characters = ReadUnicodeEscapes(text, offset);
      result += characters;
      if (!characters.empty()) continue;
      ++offset;
    }
    result += text[offset++];
  }
  return result;
}

size_t FindUnescaped(std::string_view text, std::string_view closer, size_t from) {
  for (size_t offset = from; offset < text.size(); offset += text[offset] == '\\' ? 2 : 1) {
    if (text.substr(offset).starts_with(closer)) return offset;
  }
  return std::string_view::npos;
}

std::optional<RangeQuery> ReadRange(std::string_view query, size_t& offset) {
  RangeQuery range;
  range.includes_lower = query[offset++] == '[';
  if (!ReadRangeBound(query, offset, range.lower) || !query.substr(offset).starts_with("TO "))
    return std::nullopt;
  offset += 2;
  if (!ReadRangeBound(query, offset, range.upper)) return std::nullopt;
  if (offset == query.size() || (query[offset] != ']' && query[offset] != '}')) return std::nullopt;
  range.includes_upper = query[offset++] == ']';
  return range;
}

}  // namespace nuthatch::searcher
