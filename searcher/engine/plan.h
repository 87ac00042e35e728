#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// What to match and how to score it: a tree of plain values that refers to no shard. A field or term
// that a segment lacks matches nothing there.
namespace nuthatch::searcher {

struct Plan;

// BM25 for one leaf. The plan's author may set k1 and b; Weigh (statistics.h) fills in the rest.
struct Bm25 {
  float k1 = 1.2F;
  float b = 0.75F;
  float idf = 0;
  float average_length = 1;
};

// One word. Several forms score as one term, as in Lucene's SynonymQuery: their frequencies add up, and
// the commonest form gives the document frequency.
struct TermPlan {
  std::string field;
  std::vector<std::string> forms;
  Bm25 bm25;
};

struct PhraseWord {
  std::vector<std::string> forms;  // Any one of them will do.
  int32_t position = 0;            // Ascending within the phrase; gaps are allowed.
};

// Scored as Lucene's PhraseQuery. Throws UsageError on a field without positions.
struct PhrasePlan {
  std::string field;
  std::vector<PhraseWord> words;
  int32_t slop = 0;
  Bm25 bm25;
};

// As Lucene's BooleanQuery: with no `must` or `filter`, at least one `should` has to match, and
// `must_not` alone matches nothing. The score is the sum over the matching `must` and `should`.
struct BooleanPlan {
  std::vector<Plan> must;
  std::vector<Plan> should;
  std::vector<Plan> filter;
  std::vector<Plan> must_not;
  bool needs_should = false;  // One has to match even beside a `must` or `filter`.
};

// The best matching choice, plus `tie_breaker` (0 to 1) times the others.
struct BestOfPlan {
  std::vector<Plan> choices;
  float tie_breaker = 0;
};

// Documents with any of the terms, each scoring 1: an expanded prefix, wildcard or term range.
struct TermSetPlan {
  std::string field;
  std::vector<std::string> terms;
};

struct FuzzyTerm {
  std::string term;
  float boost = 1;
};

// An expanded fuzzy word, scored as Lucene does: the sum over its terms, each with its own boost and all
// with the document frequency of the commonest.
struct FuzzyPlan {
  std::string field;
  std::vector<FuzzyTerm> terms;
  Bm25 bm25;
};

// Documents whose numeric doc value lies in [min, max], each scoring 1.
struct RangePlan {
  std::string field;
  int64_t min = INT64_MIN;
  int64_t max = INT64_MAX;
};

// Every document, each scoring 1.
struct AllPlan {};

// link / (link + pivot), where link is the document's link score.
struct LinkSignal {
  float pivot = 1;
};

// half_life / (half_life + age), where age is `now` less the numeric doc value and at least 0.
struct RecencySignal {
  std::string field;
  int64_t now = 0;
  int64_t half_life = 1;
};

// Matches what its one child matches and scores child * (1 + factor * s) + addition * s, where the signal
// s lies in [0, 1] and is 0 for a document without a value. `factor` and `addition` are not negative.
struct SignalPlan {
  std::vector<Plan> child;
  std::variant<LinkSignal, RecencySignal> signal;
  float factor = 0;
  float addition = 0;
};

struct Plan {
  std::variant<BooleanPlan, TermPlan, PhrasePlan, BestOfPlan, TermSetPlan, FuzzyPlan, RangePlan, AllPlan,
               SignalPlan>
      node;
  float boost = 1;  // Multiplies the score; finite and not negative.
};

}  // namespace nuthatch::searcher
