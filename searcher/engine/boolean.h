#pragma once

#include "searcher/engine/matcher.h"

namespace nuthatch::searcher {

// Any of them may be null.
struct Clauses {
  Matchers required;
  Matchers optional;
  Matchers excluded;
  bool needs_optional = false;  // Implied when nothing is required.
};

// Is worth the sum of the required and optional clauses that match.
MatcherPtr MatchBoolean(Clauses clauses);

// Is worth its best choice plus `share` times the others.
MatcherPtr MatchBestOf(Matchers choices, float share);

}  // namespace nuthatch::searcher
