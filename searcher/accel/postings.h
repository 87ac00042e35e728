#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shard/lucene/terms_reader.h"

namespace nuthatch::searcher {

// A whole list in memory: ascending documents, and how often each has the term or the pair of terms.
struct Postings {
  std::vector<int32_t> docs;
  std::vector<uint32_t> freqs;
};

// Replaces `postings` with the term's, deleted documents included.
void ReadPostings(const shard::FieldTerms& field, const shard::TermInfo& term, Postings& postings);

// What it takes to read one block of a term's postings and positions without passing the earlier ones.
// Accelerator files hold these as they are.
struct BlockEntry {
  int32_t last_doc = 0;
  uint32_t skipped_positions = 0;
  uint64_t body_offset = 0;
  uint64_t positions_offset = 0;
};
static_assert(sizeof(BlockEntry) == 24);

std::vector<BlockEntry> ListBlocks(const shard::FieldTerms& field, const shard::TermInfo& term);

}  // namespace nuthatch::searcher
