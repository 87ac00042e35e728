#include "crawler/db/jexl_scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/strings.h"

namespace nuthatch {
namespace {

bool IsNamePart(char c) { return IsAsciiAlpha(c) || IsAsciiDigit(c) || c == '_' || c == '.'; }

}  // namespace

JexlScanner::JexlScanner(std::string_view text, std::string_view name, size_t max_bytes)
    : text_(text), rest_(text), name_(name) {
  if (text.size() > max_bytes)
    throw Error(fmt::format("{}: it is longer than {} bytes", name, WithCommas(max_bytes)));
}

void JexlScanner::Fail(std::string_view cause) const {
  throw Error(
      fmt::format("{} \"{}\", at character {}: {}", name_, text_, text_.size() - rest_.size() + 1, cause));
}

bool JexlScanner::Take(std::string_view token) {
  while (!rest_.empty() && IsAsciiSpace(rest_[0])) Advance(1);
  if (token.empty() || !rest_.starts_with(token)) return false;
  if (IsNamePart(token.back()) && rest_.size() > token.size() && IsNamePart(rest_[token.size()]))
    return false;
  Advance(token.size());
  return true;
}

void JexlScanner::Expect(std::string_view token) {
  if (!Take(token)) Fail(fmt::format("expected {}", token));
}

void JexlScanner::ExpectEnd() {
  if (!Trim(rest_).empty()) Fail("expected an operator");
}

std::string JexlScanner::PeekName() const {
  return {rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), IsNamePart)};
}

double JexlScanner::Number() {
  double number = 0;
  const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
  if (error != std::errc()) Fail("expected a number");
  Advance(end - rest_.begin());
  if (rest_.find_first_of("dDfFlL") == 0 && PeekName().size() == 1) Advance(1);  // Java's suffixes.
  return number;
}

std::string JexlScanner::Quoted() {
  const char quote = Take("'") ? '\'' : '"';
  if (quote == '"' && !Take("\"")) Fail("expected quoted text");
  std::string text;
  for (; !rest_.starts_with(quote); Advance(1)) {
    if (rest_.size() < 2) Fail("expected a closing quote");
    if (rest_[0] == '\\' && (rest_[1] == quote || rest_[1] == '\\')) Advance(1);
    text += rest_[0];
  }
  Advance(1);
  return text;
}

}  // namespace nuthatch
