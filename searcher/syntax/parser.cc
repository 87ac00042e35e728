//   group   := clause ((AND | OR)? clause)*
//   clause  := (+ | - | NOT)? (field:)? operand
//   operand := "(" group ")" ^boost?  |  range ^boost?  |  (word | wildcard | quoted) with ^boost and ~n in
//   any order

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/utf8.h"
#include "searcher/syntax/lexeme.h"
#include "searcher/syntax/query.h"

namespace nuthatch::searcher {
namespace {

constexpr int kMaxEdits = 2;
constexpr float kMaxSlop = 1e9F;

// A clause and the conjunction before it: kAnd, kOr, or kEnd for none.
struct JoinedClause {
  LexemeKind conjunction;
  Query clause;
};

std::optional<float> FloatOf(std::string_view text) {
  float value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// Lucene has no precedence: AND makes both of its neighbours required, and OR changes nothing.
GroupQuery JoinLikeLucene(std::vector<JoinedClause>&& joined) {
  GroupQuery group;
  for (auto& [conjunction, clause] : joined) {
    const bool is_and = conjunction == LexemeKind::kAnd;
    if (is_and && group.clauses.back().occur != Occur::kMustNot) group.clauses.back().occur = Occur::kMust;
    if (clause.occur == Occur::kUnmarked) clause.occur = is_and ? Occur::kMust : Occur::kShould;
    group.clauses.push_back(std::move(clause));
  }
  return group;
}

// Replaces each run of clauses that `conjunction` joins with one group, in which they occur as `occur`.
std::vector<JoinedClause> BindRuns(std::vector<JoinedClause> joined, LexemeKind conjunction, Occur occur) {
  std::vector<JoinedClause> bound;
  for (size_t begin = 0, end = 0; begin < joined.size(); begin = end) {
    for (end = begin + 1; end < joined.size() && joined[end].conjunction == conjunction;) ++end;
    if (end == begin + 1) {
      bound.push_back(std::move(joined[begin]));
      continue;
    }
    JoinedClause& together = bound.emplace_back();
    together.conjunction = joined[begin].conjunction;
    auto& run = std::get<GroupQuery>(together.clause.node);
    for (size_t i = begin; i < end; ++i) {
      run.clauses.push_back(std::move(joined[i].clause));
      if (run.clauses.back().occur == Occur::kUnmarked) run.clauses.back().occur = occur;
    }
  }
  return bound;
}

GroupQuery JoinByPrecedence(std::vector<JoinedClause> joined) {
  joined = BindRuns(std::move(joined), LexemeKind::kAnd, Occur::kMust);
  joined = BindRuns(std::move(joined), LexemeKind::kOr, Occur::kShould);
  GroupQuery group;
  for (JoinedClause& each : joined) group.clauses.push_back(std::move(each.clause));
  return group;
}

class QueryParser {
 public:
  QueryParser(std::string_view query, std::vector<Lexeme> lexemes, bool strict)
      : query_(query), lexemes_(std::move(lexemes)), strict_(strict) {}

  Query Run() {
    Query query{ParseGroup("", 0)};
    if (Peek().kind != LexemeKind::kEnd) Fail("this ')' closes nothing");
    return query;
  }

 private:
  Lexeme& Peek() { return lexemes_[next_]; }

  Lexeme* Accept(LexemeKind kind) { return Peek().kind == kind ? &lexemes_[next_++] : nullptr; }

  [[noreturn]] void Fail(std::string_view cause) { ThrowSyntaxError(query_, Peek().offset, cause); }

  GroupQuery ParseGroup(const std::string& field, int depth) {
    if (depth > kMaxQueryDepth) {
      throw QueryError(fmt::format("the query nests parentheses more than {} deep", kMaxQueryDepth));
    }
    std::vector<JoinedClause> joined;
    joined.push_back({LexemeKind::kEnd, ParseClause(field, depth)});
    while (Peek().kind != LexemeKind::kEnd && Peek().kind != LexemeKind::kClose) {
      const LexemeKind kind = Peek().kind;
      const bool has_conjunction = Accept(LexemeKind::kAnd) || Accept(LexemeKind::kOr);
      joined.push_back({has_conjunction ? kind : LexemeKind::kEnd, ParseClause(field, depth)});
    }
    return strict_ ? JoinLikeLucene(std::move(joined)) : JoinByPrecedence(std::move(joined));
  }

  Query ParseClause(const std::string& field, int depth) {
    CheckWordCount(++clause_count_);
    Query clause{.field = field};
    if (Accept(LexemeKind::kPlus)) {
      clause.occur = Occur::kMust;
    } else if (Accept(LexemeKind::kNot)) {
      clause.occur = Occur::kMustNot;
    }
    if (Lexeme* name = Accept(LexemeKind::kField)) {
      clause.field = std::move(name->text);
    } else if (!strict_ && !field.empty() && Peek().kind == LexemeKind::kWord) {
      Peek().text = Unescape(Peek().text);  // As the lexer does right after a field's name.
    }
    ParseOperand(clause, depth);

    const bool takes_tilde =
        !std::holds_alternative<GroupQuery>(clause.node) && !std::holds_alternative<RangeQuery>(clause.node);
    const bool had_tilde = takes_tilde && ParseTilde(clause);
    if (Peek().kind == LexemeKind::kBoost) {
      const std::optional<float> boost = FloatOf(Peek().text);
      if (!boost) Fail("this boost is out of range");
      clause.boost = *boost;
      ++next_;
    }
    if (takes_tilde && !had_tilde) ParseTilde(clause);
    return clause;
  }

  void ParseOperand(Query& clause, int depth) {
    if (Lexeme* word = Accept(LexemeKind::kWord)) {
      clause.node = TextQuery{std::move(word->text)};
    } else if (Lexeme* quoted = Accept(LexemeKind::kQuoted)) {
      clause.node = TextQuery{std::move(quoted->text), true};
    } else if (Lexeme* wildcard = Accept(LexemeKind::kWildcard)) {
      clause.node = WildcardQuery{std::move(wildcard->text)};
    } else if (Lexeme* range = Accept(LexemeKind::kRange)) {
      clause.node = std::move(range->range);
    } else if (Accept(LexemeKind::kEverything)) {
      clause.node = EverythingQuery{};
    } else if (const Lexeme* open = Accept(LexemeKind::kOpen)) {
      clause.node = ParseGroup(clause.field, depth + 1);
      if (!Accept(LexemeKind::kClose)) ThrowSyntaxError(query_, open->offset, "this '(' is never closed");
    } else {
      Fail("expected a term, a phrase, a range or '('");
    }
  }

  // As in Lucene, a tilde after a wildcard means nothing.
  bool ParseTilde(Query& clause) {
    if (Peek().kind != LexemeKind::kTilde) return false;
    const std::optional<float> amount = FloatOf(Peek().text);
    if (amount && !(*amount >= 0)) Fail("the number after '~' cannot be negative");
    if (auto* text = std::get_if<TextQuery>(&clause.node)) {
      if (text->quoted) {
        text->slop = static_cast<int32_t>(std::min(amount.value_or(0), kMaxSlop));
      } else {
        clause.node = FuzzyQuery{text->text, EditsFor(amount.value_or(kMaxEdits), text->text)};
      }
    }
    ++next_;
    return true;
  }

  // An amount under 1 is Lucene's older notation: the share of the word that must stay the same.
  int EditsFor(float amount, std::string_view word) {
    if (amount > 0 && amount < 1) {
      const double edits = (1.0 - amount) * static_cast<double>(CodePoints(word).size());
      return std::min(static_cast<int>(edits), kMaxEdits);
    }
    if (strict_ && amount != std::floor(amount)) Fail("a number of edits must be whole");
    return static_cast<int>(std::min<float>(amount, kMaxEdits));
  }

  std::string_view query_;
  std::vector<Lexeme> lexemes_;
  bool strict_;
  size_t next_ = 0;
  size_t clause_count_ = 0;
};

void RequireModestLength(std::string_view text) {
  if (text.size() > kMaxQueryBytes)
    throw QueryError(fmt::format("the query is longer than {} bytes", kMaxQueryBytes));
}

}  // namespace

void CheckWordCount(size_t count) {
  if (count > kMaxQueryWords)
    throw QueryError(fmt::format("the query has more than {} words", kMaxQueryWords));
}

bool OnlyExcludes(const Query& query) {
  const std::vector<Query>& clauses = std::get<GroupQuery>(query.node).clauses;
  return std::all_of(clauses.begin(), clauses.end(),
                     [](const Query& clause) { return clause.occur == Occur::kMustNot; });
}

Query ParseStrictQuery(std::string_view text) {
  RequireModestLength(text);
  return QueryParser(text, LexStrictly(text), /*strict=*/true).Run();
}

Query ParseLenientQuery(std::string_view text, const FieldResolver& resolve_field) {
  RequireModestLength(text);
  return QueryParser(text, LexLeniently(text, resolve_field), /*strict=*/false).Run();
}

}  // namespace nuthatch::searcher
