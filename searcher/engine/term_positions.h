#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "searcher/accel/postings.h"
#include "shard/lucene/positions_reader.h"

namespace nuthatch::searcher {

// One term's positions, for documents in any order.
class TermPositions {
 public:
  // Without `blocks`, they are listed from the postings when first needed.
  TermPositions(const shard::FieldTerms& field, const shard::TermInfo& term,
                std::span<const BlockEntry> blocks)
      : field_(&field), term_(term), blocks_(blocks), reader_(field, term) {}

  // Appends nothing if the document lacks the term.
  void Append(int32_t doc, std::vector<uint32_t>& positions);

 private:
  bool LoadBlockOf(int32_t doc);

  const shard::FieldTerms* field_;
  shard::TermInfo term_;
  std::vector<BlockEntry> listed_blocks_;
  std::span<const BlockEntry> blocks_;
  shard::PostingsBlock block_;
  int32_t docs_[shard::kBlockSize];
  uint32_t freqs_[shard::kBlockSize] = {};
  shard::PositionsReader reader_;
};

}  // namespace nuthatch::searcher
