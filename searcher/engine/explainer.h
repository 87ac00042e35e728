#pragma once

#include "searcher/engine/engine.h"
#include "searcher/engine/searched_segment.h"

namespace nuthatch::searcher {

// Empty when the document does not match. The scores come from the matchers that searches use.
std::optional<Explanation> ExplainMatch(const Plan& plan, const SearchedSegment& segment, uint32_t doc);

}  // namespace nuthatch::searcher
