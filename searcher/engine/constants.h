#pragma once

// Matchers whose documents all have the same score.

#include "searcher/engine/matcher.h"
#include "searcher/engine/plan.h"

namespace nuthatch::shard {
class NumericColumn;
}

namespace nuthatch::searcher {

MatcherPtr MatchAll(uint32_t max_doc, float score);

// `docs` has a word for each range.
MatcherPtr MatchDocSet(std::vector<uint64_t> docs, uint32_t max_doc, float score);

// `column` may be null.
MatcherPtr MatchValueRange(const shard::NumericColumn* column, const RangePlan& range, uint32_t max_doc,
                           float score);

}  // namespace nuthatch::searcher
