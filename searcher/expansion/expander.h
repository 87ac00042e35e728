#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "searcher/engine/plan.h"
#include "searcher/engine/statistics.h"
#include "searcher/expansion/term_walk.h"
#include "searcher/syntax/query.h"

namespace nuthatch::searcher {

// The expansions that bear on scores, and on which all shards must therefore agree.
struct Expansions {
  std::map<std::string, std::vector<std::string>> forms;  // By word.
  // By fields, word and edits.
  std::map<std::tuple<std::vector<std::string>, std::string, int>, std::vector<FuzzyTerm>> near;

  // Gives what one Expander would have found over both sets of shards.
  void Add(const Expansions& other);
};

// Gives a word's forms as Expander::Forms does.
using FormsSource = std::function<std::vector<std::string>(const std::string& word)>;

// Turns the words and patterns of one query into the terms that the segments hold. Throws QueryError past
// the deadline, or when patterns and ranges together give over `max_terms` terms.
class Expander {
 public:
  // Whatever is in `known` is not looked up again; what is looked up is added to it.
  Expander(SegmentList segments, StatisticsScope scope, size_t max_terms, Deadline deadline,
           Expansions& known)
      : segments_(segments), scope_(scope), max_terms_(max_terms), deadline_(deadline), known_(known) {}

  // In place of the segments' stem tables.
  void TakeFormsFrom(FormsSource source) { forms_source_ = std::move(source); }

  // The word and those with its stem, sorted.
  const std::vector<std::string>& Forms(const std::string& word);

  // The 50 terms of those fields that are nearest the word, chosen and weighted as by Lucene's FuzzyQuery.
  // With kLive, a term that only deleted documents hold takes none of the places.
  std::vector<FuzzyTerm> Near(const std::vector<std::string>& fields, const std::string& word, int edits);

  TermSetPlan Matching(const std::string& field, std::string_view pattern);
  TermSetPlan Within(const std::string& field, const RangeQuery& range);

 private:
  void Collect(TermSetPlan& set, std::string_view term, std::string_view source);
  void Finish(TermSetPlan& set, std::string_view source);

  SegmentList segments_;
  StatisticsScope scope_;
  size_t max_terms_;
  size_t terms_so_far_ = 0;
  Deadline deadline_;
  Expansions& known_;
  FormsSource forms_source_;
};

}  // namespace nuthatch::searcher
