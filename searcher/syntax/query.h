#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "searcher/query_error.h"

// A query as it was typed, before any word is analyzed or looked up.
namespace nuthatch::searcher {

inline constexpr size_t kMaxQueryBytes = 65536;
inline constexpr int kMaxQueryDepth = 64;
inline constexpr size_t kMaxQueryWords = 1024;

struct Query;

struct TextQuery {
  std::string text;
  bool quoted = false;
  int32_t slop = 0;
};

struct WildcardQuery {
  std::string pattern;  // A backslash makes the next character literal.
};

struct FuzzyQuery {
  std::string text;
  int edits = 2;
};

struct RangeQuery {
  std::optional<std::string> lower;
  std::optional<std::string> upper;
  bool includes_lower = true;
  bool includes_upper = true;
};

struct EverythingQuery {};

struct GroupQuery {
  std::vector<Query> clauses;
};

// How a clause bears on its group.
enum class Occur : uint8_t {
  kUnmarked,  // No operator decided; the request's default applies.
  kMust,
  kShould,
  kMustNot,
};

struct Query {
  std::variant<GroupQuery, TextQuery, WildcardQuery, FuzzyQuery, RangeQuery, EverythingQuery> node;
  std::string field;  // Empty for the default fields. A group's field is handed down to its clauses.
  float boost = 1;
  Occur occur = Occur::kUnmarked;
};

// Throws QueryError if a query with so many words or clauses is beyond the limit.
void CheckWordCount(size_t count);

// Precondition: `query` is a group.
bool OnlyExcludes(const Query& query);

// Both parsers return a group, and throw QueryError at a query beyond the limits above.

// Reads Lucene's classic syntax as its QueryParser does, regular expressions aside. A syntax error is a
// QueryError that names the position.
Query ParseStrictQuery(std::string_view text);

// Gives a field's proper name, or nothing if there is no such field.
using FieldResolver = std::function<std::optional<std::string>(std::string_view)>;

// Reads what people type into a search box: whatever is not well-formed syntax is text. AND binds tighter
// than OR, and OR tighter than a space.
Query ParseLenientQuery(std::string_view text, const FieldResolver& resolve_field);

}  // namespace nuthatch::searcher
