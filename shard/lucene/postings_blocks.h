#pragma once

// A term's postings in the .doc file: full blocks of 128 documents, then a tail.
//
//   group:  before each whole run of 32 blocks: vint last document gap, vlong length of the rest of the
//           group; with frequencies also short length of what follows, short impacts length, impacts, ends
//   block:  vlong length up to the body, vint15 last document gap, vlong15 length of the rest of the block;
//           with frequencies also vlong impacts length, impacts, ends; body: documents, patched frequencies
//   ends:   with positions, where those of the next document start: vlong offset gap, byte index in block
//   tail:   group vints (gap << 1 | frequency is 1), then the other frequencies as vints; or plain gaps
//
// A vint15 is a short, followed when its top bit is set by a vint of the bits from the 15th up.

#include <cstdint>
#include <string_view>

#include "shard/lucene/terms_reader.h"

namespace nuthatch::shard {

// Where the positions of a block's first document start.
struct PositionAnchor {
  uint64_t offset = 0;   // Of a block in the .pos file.
  uint32_t skipped = 0;  // Positions of earlier documents in that block.
};

struct PostingsBlock {
  int32_t previous_doc = -1;
  int32_t last_doc = -1;  // For the tail, the segment's last document.
  uint32_t size = 0;
  uint64_t body_offset = 0;
  std::string_view impacts;  // Empty for the tail, and in a field without frequencies.
  PositionAnchor positions;
};

// Walks a term's blocks by their skip data alone. Starts before the first.
class PostingsBlocks {
 public:
  PostingsBlocks(const FieldTerms& field, const TermInfo& term);

  // Moves to the next block that can hold a document from `target` on. False at the end.
  bool Next(int32_t target = 0);

  const PostingsBlock& block() const { return block_; }

 private:
  void EnterGroup(int32_t target);
  void ReadBlockHeader();
  int32_t AddGap(int32_t doc, uint64_t gap) const;

  const FieldTerms* field_;
  DataInput input_;
  uint32_t docs_left_;
  uint32_t docs_passed_ = 0;
  PositionAnchor next_positions_;
  PostingsBlock block_;
};

// Fills `docs` and `freqs` with block.size entries each. The documents never descend and lie in
// (block.previous_doc, block.last_doc], even in a damaged file.
void DecodeBlock(const FieldTerms& field, const TermInfo& term, const PostingsBlock& block, int32_t* docs,
                 uint32_t* freqs);

}  // namespace nuthatch::shard
