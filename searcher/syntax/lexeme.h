#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "searcher/syntax/query.h"

// What the two lexers hand to the parser, and the pieces that they share.
namespace nuthatch::searcher {

enum class LexemeKind : uint8_t {
  kWord,
  kWildcard,
  kQuoted,
  kRange,
  kEverything,
  kField,
  kOpen,
  kClose,
  kAnd,
  kOr,
  kNot,
  kPlus,
  kBoost,
  kTilde,
  kEnd,
};

struct Lexeme {
  LexemeKind kind = LexemeKind::kEnd;
  size_t offset = 0;
  std::string text;  // Free of escapes, except in a wildcard.
  RangeQuery range;
};

// Both end with kEnd. The lenient lexer's output always fits the grammar.
std::vector<Lexeme> LexStrictly(std::string_view query);
std::vector<Lexeme> LexLeniently(std::string_view query, const FieldResolver& resolve_field);

[[noreturn]] void ThrowSyntaxError(std::string_view query, size_t offset, std::string_view cause);

// The length of the white space that begins `text`.
size_t SpaceLength(std::string_view text);

// The length of the "12" or "1.5" that begins `text`, or 0.
size_t NumberLength(std::string_view text);

// kAnd, kOr or kNot if `word` spells one, else kWord.
LexemeKind OperatorKind(std::string_view word);

// Whether `word` has a * or ? that no backslash protects.
bool HasWildcard(std::string_view word);

// Resolves \x and \uXXXX. A broken escape stands for itself.
std::string Unescape(std::string_view text);

// The offset of the first unescaped `closer` at or after `from`, or npos.
size_t FindUnescaped(std::string_view text, std::string_view closer, size_t from);

// Reads "[a TO b}" at `offset` and moves past it. Empty, with `offset` at the fault, if it is malformed.
std::optional<RangeQuery> ReadRange(std::string_view query, size_t& offset);

}  // namespace nuthatch::searcher
