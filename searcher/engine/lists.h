#pragma once

// The leaves that read postings. With `lengths`, which must outlive them, they give what MatchBm25 takes;
// with null they only match.

#include "searcher/engine/bm25.h"

namespace nuthatch::searcher {

MatcherPtr MatchPostings(Postings postings, uint32_t max_doc, const FieldLengths* lengths);

// `table` stands at a range table.
MatcherPtr MatchRangeTable(const shard::DataInput& table, uint32_t max_doc, const FieldLengths* lengths);

}  // namespace nuthatch::searcher
