#pragma once

#include "searcher/engine/matcher.h"

namespace nuthatch::searcher {

// Any of them may be null.
struct Clauses {
  Matchers required;
  Matchers optional;
  Matchers excluded;
  size_t minimum_optional = 0;  // At least 1 is implied when nothing is required.
};

// Is worth the sum of the required and optional clauses that match.
MatcherPtr MatchBoolean(Clauses clauses);

// Is worth its best choice plus `share` times the others.
MatcherPtr MatchBestOf(Matchers choices, float share);

}  // namespace nuthatch::searcher
