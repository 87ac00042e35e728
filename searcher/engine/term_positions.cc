#include "searcher/engine/term_positions.h"

#include <algorithm>

namespace nuthatch::searcher {

bool TermPositions::LoadBlockOf(int32_t doc) {
  if (blocks_.empty()) blocks_ = listed_blocks_ = ListBlocks(*field_, term_);
  size_t index = 0;
  for (size_t left = blocks_.size(); left > 1; left -= left / 2) {
    index += blocks_[index + left / 2 - 1].last_doc < doc ? left / 2 : 0;
  }
  const BlockEntry& entry = blocks_[index];
  if (entry.last_doc < doc) return false;
  block_ = {.previous_doc = index == 0 ? -1 : blocks_[index - 1].last_doc,
            .last_doc = entry.last_doc,
            .size = std::min<uint32_t>(shard::kBlockSize, term_.doc_freq - index * shard::kBlockSize),
            .body_offset = entry.body_offset,
            .positions = {entry.positions_offset, entry.skipped_positions}};
  reader_.Prefetch(block_.positions);
  DecodeBlock(*field_, term_, block_, docs_, freqs_);
  return true;
}

void TermPositions::Append(int32_t doc, std::vector<uint32_t>& positions) {
  if ((doc <= block_.previous_doc || doc > block_.last_doc) && !LoadBlockOf(doc)) return;
  // Over the whole block and without branches, which the compiler turns into a few vector steps.
  uint32_t index = 0;
  uint32_t skip = 0;
  std::fill(docs_ + block_.size, docs_ + shard::kBlockSize, INT32_MAX);
  for (uint32_t i = 0; i < shard::kBlockSize; ++i) {
    const uint32_t earlier = docs_[i] < doc ? UINT32_MAX : 0;
    index -= earlier;
    skip += freqs_[i] & earlier;
  }
  if (index < block_.size && docs_[index] == doc)
    reader_.Append(block_.positions, skip, freqs_[index], positions);
}

}  // namespace nuthatch::searcher
