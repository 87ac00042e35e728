#include "shard/lucene/postings_writer.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/error.h"
#include "shard/lucene/block_codec.h"

namespace nuthatch::shard {
namespace {

void WriteVLong15(DataOutput& output, uint64_t value) {
  if (value < 0x8000) return output.WriteShort(value);
  output.WriteShort(0x8000 | (value & 0x7FFF));
  output.WriteVLong(value >> 15);
}

}  // namespace

void PostingsWriter::StartField(const FieldInfo& field, std::span<const uint8_t> norms) {
  has_freqs_ = field.has_freqs();
  has_positions_ = field.has_positions();
  norms_ = norms;
  field_docs_.assign(max_doc_ / 64 + 1, 0);
}

void PostingsWriter::StartTerm() {
  term_.docs_offset = docs_output_.position();
  if (has_positions_) term_.positions_offset = positions_output_->position();
  positions_before_block_ = positions_before_group_ = term_.positions_offset;
  last_doc_ = doc_before_block_ = doc_before_group_ = -1;
}

void PostingsWriter::AddDocument(int32_t doc, uint32_t freq, const uint32_t* positions) {
  if (term_.doc_freq == 0) StartTerm();
  if (doc <= last_doc_ || static_cast<uint32_t>(doc) >= max_doc_ || freq == 0) {
    throw Error("cannot write postings: a document is out of order or has no occurrence");
  }
  last_doc_ = doc;
  field_docs_[doc / 64] |= uint64_t{1} << (doc % 64);
  const uint32_t index = term_.doc_freq++ % kBlockSize;
  docs_[index] = doc;
  freqs_[index] = freq;
  term_.total_term_freq += has_freqs_ ? freq : 1;
  if (has_positions_) AddPositions(freq, positions);
  if (index + 1 == kBlockSize) WriteBlock();
}

void PostingsWriter::AddPositions(uint32_t count, const uint32_t* positions) {
  uint32_t previous = 0;
  for (uint32_t i = 0; i < count; ++i) {
    position_gaps_[position_count_] = positions[i] - previous;
    previous = positions[i];
    if (++position_count_ == kBlockSize) {
      WritePatchedBlock(*positions_output_, position_gaps_);
      position_count_ = 0;
    }
  }
}

void PostingsWriter::DrainImpacts(ImpactAccumulator& impacts, ImpactAccumulator* wider,
                                  ImpactLimits& limits) {
  impacts_.Clear();
  limits.count = std::max(limits.count, impacts.Drain(impacts_, wider));
  limits.bytes = std::max<uint32_t>(limits.bytes, impacts_.position());
}

void PostingsWriter::WritePositionsEnd(DataOutput& output, uint64_t& last_offset) const {
  if (!has_positions_) return;
  const uint64_t offset = positions_output_->position();
  output.WriteVLong(offset - std::exchange(last_offset, offset));
  output.WriteByte(position_count_);
}

void PostingsWriter::WriteBlock() {
  block_.Clear();
  if (has_freqs_) {
    for (uint32_t i = 0; i < kBlockSize; ++i) {
      block_impacts_.Add(freqs_[i], norms_.empty() ? kOmittedNorm : norms_[docs_[i]]);
    }
    DrainImpacts(block_impacts_, &group_impacts_, block_limits_);
    block_.WriteString(impacts_.bytes());
    WritePositionsEnd(block_, positions_before_block_);
  }
  const uint64_t bytes_before_body = block_.position();
  WriteDocBlock(block_, doc_before_block_, docs_);
  if (has_freqs_) WritePatchedBlock(block_, freqs_);

  header_.Clear();
  WriteVLong15(header_, last_doc_ - std::exchange(doc_before_block_, last_doc_));
  WriteVLong15(header_, block_.position());
  group_.WriteVLong(header_.position() + bytes_before_body);
  group_.WriteBytes(header_.bytes());
  group_.WriteBytes(block_.bytes());
  if (term_.doc_freq % kGroupSize == 0) WriteGroup();
}

void PostingsWriter::WriteGroup() {
  header_.Clear();
  if (has_freqs_) {
    DrainImpacts(group_impacts_, nullptr, group_limits_);
    const uint64_t impact_bytes = impacts_.position();
    WritePositionsEnd(impacts_, positions_before_group_);
    header_.WriteShort(sizeof(uint16_t) + impacts_.position());
    header_.WriteShort(impact_bytes);
    header_.WriteBytes(impacts_.bytes());
  }
  docs_output_.WriteVInt(last_doc_ - std::exchange(doc_before_group_, last_doc_));
  docs_output_.WriteVLong(header_.position() + group_.position());
  docs_output_.WriteBytes(header_.bytes());
  docs_output_.WriteBytes(group_.bytes());
  group_.Clear();
}

void PostingsWriter::WriteTail() {
  const uint32_t count = term_.doc_freq % kBlockSize;
  uint32_t codes[kBlockSize] = {};
  int32_t previous = doc_before_block_;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t gap = docs_[i] - std::exchange(previous, docs_[i]);
    codes[i] = has_freqs_ ? gap << 1 | (freqs_[i] == 1 ? 1 : 0) : gap;
  }
  docs_output_.WriteGroupVInts(codes, count);
  for (uint32_t i = 0; has_freqs_ && i < count; ++i) {
    if (freqs_[i] != 1) docs_output_.WriteVInt(freqs_[i]);
  }
}

TermInfo PostingsWriter::FinishTerm() {
  if (term_.doc_freq == 1) {
    term_.only_doc = last_doc_;
  } else if (term_.doc_freq > 1) {
    docs_output_.WriteBytes(group_.bytes());
    group_.Clear();
    group_impacts_.Clear();
    WriteTail();
  }
  if (has_positions_) {
    term_.packed_positions_size = positions_output_->position() - term_.positions_offset;
    for (uint32_t i = 0; i < position_count_; ++i) positions_output_->WriteVInt(position_gaps_[i]);
    position_count_ = 0;
  }
  return std::exchange(term_, {});
}

uint32_t PostingsWriter::CountFieldDocs() const {
  uint32_t count = 0;
  for (const uint64_t word : field_docs_) count += std::popcount(word);
  return count;
}

}  // namespace nuthatch::shard
