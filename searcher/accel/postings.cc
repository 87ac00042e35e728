#include "searcher/accel/postings.h"

#include "shard/lucene/postings_blocks.h"

namespace nuthatch::searcher {

void ReadPostings(const shard::FieldTerms& field, const shard::TermInfo& term, Postings& postings) {
  postings.docs.resize(term.doc_freq);
  postings.freqs.resize(term.doc_freq);
  size_t filled = 0;
  for (shard::PostingsBlocks blocks(field, term); blocks.Next(); filled += blocks.block().size) {
    DecodeBlock(field, term, blocks.block(), &postings.docs[filled], &postings.freqs[filled]);
  }
}

std::vector<BlockEntry> ListBlocks(const shard::FieldTerms& field, const shard::TermInfo& term) {
  std::vector<BlockEntry> entries;
  entries.reserve(term.doc_freq / shard::kBlockSize + 1);
  for (shard::PostingsBlocks blocks(field, term); blocks.Next();) {
    const shard::PostingsBlock& block = blocks.block();
    entries.push_back({block.last_doc, block.positions.skipped, block.body_offset, block.positions.offset});
  }
  return entries;
}

}  // namespace nuthatch::searcher
