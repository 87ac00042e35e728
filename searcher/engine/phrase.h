#pragma once

#include "searcher/engine/deadline.h"
#include "searcher/engine/matcher.h"
#include "searcher/engine/term_positions.h"

namespace nuthatch::searcher {

struct PlacedWord {
  int32_t offset = 0;
  size_t group = 0;  // Equal for equal words.
  int64_t occurrences = 0;
  std::vector<TermPositions> forms;
};

// Gives the frequency of a phrase of two or more words, for MatchBm25. `parts` narrow the search before any
// positions are read. Without slop, each is a word or a pair that occurs wherever the phrase does; with
// slop, they are the words. `deadline` must outlive the result.
MatcherPtr MatchPhrase(Matchers parts, std::vector<PlacedWord> words, int32_t slop, DeadlineWatch& deadline);

}  // namespace nuthatch::searcher
