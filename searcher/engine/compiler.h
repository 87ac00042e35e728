#pragma once

#include <forward_list>
#include <optional>

#include "searcher/engine/bm25.h"
#include "searcher/engine/deadline.h"
#include "searcher/engine/searched_segment.h"

namespace nuthatch::searcher {

// Turns plans into matchers for one segment. The compiler, its arguments and the plans must outlive them.
class Compiler {
 public:
  Compiler(const SearchedSegment& segment, DeadlineWatch& deadline)
      : segment_(segment), deadline_(deadline) {}

  // `boost` multiplies the scores. With 0 the matcher spends nothing on them.
  MatcherPtr Compile(const Plan& plan, float boost);

  // Matchers for the frequencies behind a score.
  MatcherPtr Occurrences(const TermPlan& plan, bool valued);
  MatcherPtr Occurrences(const PhrasePlan& plan, bool valued);

 private:
  struct FoundTerm {
    shard::TermInfo info;
    TermEntry entry;
  };
  using FoundWord = std::vector<FoundTerm>;

  // A field as one leaf reads it.
  struct Source {
    const shard::FieldTerms* terms = nullptr;
    const FieldLengths* lengths = nullptr;  // Null when frequencies are not wanted.
  };

  MatcherPtr Node(const BooleanPlan& plan, float boost);
  MatcherPtr Node(const TermPlan& plan, float boost);
  MatcherPtr Node(const PhrasePlan& plan, float boost);
  MatcherPtr Node(const BestOfPlan& plan, float boost);
  MatcherPtr Node(const TermSetPlan& plan, float boost);
  MatcherPtr Node(const FuzzyPlan& plan, float boost);
  MatcherPtr Node(const RangePlan& plan, float boost);
  MatcherPtr Node(const AllPlan& plan, float boost);
  MatcherPtr Node(const SignalPlan& plan, float boost);

  void CompileEach(const std::vector<Plan>& plans, float boost, Matchers& matchers);
  template <typename Leaf>
  MatcherPtr Scored(const Leaf& plan, float boost);

  Source SourceOf(const std::string& field, const Bm25& bm25, bool valued);
  FoundWord Find(const Source& source, const std::vector<std::string>& forms) const;
  MatcherPtr WordList(const Source& source, const FoundWord& word);
  // Empty if the accelerators do not know the pair.
  std::optional<MatcherPtr> AdjacentList(const Source& source, const FoundWord& first,
                                         const FoundWord& second);

  const SearchedSegment& segment_;
  DeadlineWatch& deadline_;
  std::forward_list<FieldLengths> lengths_;
};

}  // namespace nuthatch::searcher
