#include "shard/lucene/postings_blocks.h"

#include <algorithm>

#include "shard/lucene/block_codec.h"

namespace nuthatch::shard {
namespace {

uint64_t ReadVLong15(DataInput& input) {
  const uint16_t low = input.ReadShort();
  return low < 0x8000 ? low : (low & 0x7FFF) | input.ReadVLong() << 15;
}

void ReadPositionsEnd(DataInput& input, PositionAnchor& anchor) {
  anchor.offset += input.ReadVLong();
  anchor.skipped = input.ReadByte();
}

void DecodeTail(DataInput input, bool has_freqs, const PostingsBlock& block, int32_t* docs, uint32_t* freqs) {
  input.ReadGroupVInts(freqs, block.size);
  int64_t doc = block.previous_doc;
  for (uint32_t i = 0; i < block.size; ++i) {
    const uint32_t code = freqs[i];
    doc += has_freqs ? code >> 1 : code;
    docs[i] = static_cast<int32_t>(doc);
    freqs[i] = has_freqs && (code & 1) == 0 ? input.ReadVInt() : 1;
  }
  if (doc > block.last_doc || docs[0] <= block.previous_doc) input.Fail("a document number is out of range");
}

}  // namespace

PostingsBlocks::PostingsBlocks(const FieldTerms& field, const TermInfo& term)
    : field_(&field),
      input_(field.files().docs.At(term.docs_offset)),
      docs_left_(term.doc_freq),
      next_positions_{term.positions_offset} {}

int32_t PostingsBlocks::AddGap(int32_t doc, uint64_t gap) const {
  if (gap < kBlockSize || gap >= static_cast<uint64_t>(int64_t{field_->files().max_doc} - doc)) {
    input_.Fail("skip data leads out of the segment");
  }
  return doc + static_cast<int32_t>(gap);
}

bool PostingsBlocks::Next(int32_t target) {
  do {
    if (docs_passed_ % kGroupSize == 0) EnterGroup(target);
    if (docs_left_ == 0) return false;
    block_.previous_doc = block_.last_doc;
    block_.positions = next_positions_;
    block_.size = std::min(docs_left_, kBlockSize);
    docs_left_ -= block_.size;
    docs_passed_ += block_.size;
    if (block_.size == kBlockSize) {
      ReadBlockHeader();
    } else {
      block_.last_doc = static_cast<int32_t>(field_->files().max_doc) - 1;
      block_.body_offset = input_.position();
      block_.impacts = {};
    }
  } while (block_.last_doc < target);
  return true;
}

// Passes the groups that end before `target`, and the header of the next if it has one.
void PostingsBlocks::EnterGroup(int32_t target) {
  for (; docs_left_ >= kGroupSize; docs_left_ -= kGroupSize, docs_passed_ += kGroupSize) {
    const int32_t last_doc = AddGap(block_.last_doc, input_.ReadVInt());
    const uint64_t length = input_.ReadVLong();
    if (last_doc >= target) {
      if (field_->has_freqs()) input_.Skip(input_.ReadShort());
      return;
    }
    if (field_->has_positions()) {
      DataInput header = input_;
      header.ReadShort();
      header.Skip(header.ReadShort());
      ReadPositionsEnd(header, next_positions_);
    }
    input_.Skip(length);
    block_.last_doc = last_doc;
  }
}

void PostingsBlocks::ReadBlockHeader() {
  DataInput header = input_;
  const uint64_t header_length = header.ReadVLong();
  block_.body_offset = header.position() + header_length;
  block_.last_doc = AddGap(block_.last_doc, ReadVLong15(header));
  const uint64_t length = ReadVLong15(header);
  input_.Seek(header.position());
  input_.Skip(length);
  if (field_->has_freqs()) block_.impacts = header.ReadBytes(header.ReadVLong());
  if (field_->has_positions()) ReadPositionsEnd(header, next_positions_);
}

void DecodeBlock(const FieldTerms& field, const TermInfo& term, const PostingsBlock& block, int32_t* docs,
                 uint32_t* freqs) {
  if (term.doc_freq == 1) {
    docs[0] = term.only_doc;
    freqs[0] = static_cast<uint32_t>(term.total_term_freq);
    return;
  }
  DataInput input = field.files().docs.At(block.body_offset);
  if (block.size < kBlockSize) return DecodeTail(input, field.has_freqs(), block, docs, freqs);
  ReadDocBlock(input, block.previous_doc, block.last_doc, docs);
  if (field.has_freqs()) {
    ReadPatchedBlock(input, freqs);
  } else {
    std::fill_n(freqs, kBlockSize, 1);
  }
}

}  // namespace nuthatch::shard
