#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shard/lucene/field_infos.h"
#include "shard/lucene/impacts.h"
#include "shard/lucene/term_info.h"

namespace nuthatch::shard {

// The largest lists of impacts at one level of skip data, by which Lucene sizes its buffers.
struct ImpactLimits {
  uint32_t count = 0;
  uint32_t bytes = 0;
};

// Writes postings, term by term, as postings_blocks.h and positions_reader.h describe them.
class PostingsWriter {
 public:
  // `positions` may be null if no field has any.
  PostingsWriter(DataOutput& docs, DataOutput* positions, uint32_t max_doc)
      : docs_output_(docs), positions_output_(positions), max_doc_(max_doc) {}

  // `norms` has a byte for each document, or is empty.
  void StartField(const FieldInfo& field, std::span<const uint8_t> norms);

  // Documents ascend within a term.
  void AddDocument(int32_t doc, uint32_t freq, const uint32_t* positions);

  // Ends the term that the documents since the last call belong to.
  TermInfo FinishTerm();

  // The number of documents that have a term in the current field.
  uint32_t CountFieldDocs() const;

  const ImpactLimits& block_limits() const { return block_limits_; }
  const ImpactLimits& group_limits() const { return group_limits_; }

 private:
  void StartTerm();
  void AddPositions(uint32_t count, const uint32_t* positions);
  void WriteBlock();
  void WriteGroup();
  void WriteTail();
  void DrainImpacts(ImpactAccumulator& impacts, ImpactAccumulator* wider, ImpactLimits& limits);
  void WritePositionsEnd(DataOutput& output, uint64_t& last_offset) const;

  DataOutput& docs_output_;
  DataOutput* positions_output_;
  uint32_t max_doc_;

  bool has_freqs_ = false;
  bool has_positions_ = false;
  std::span<const uint8_t> norms_;
  std::vector<uint64_t> field_docs_;

  TermInfo term_;
  int32_t last_doc_ = -1;
  int32_t doc_before_block_ = -1;
  int32_t doc_before_group_ = -1;
  uint64_t positions_before_block_ = 0;
  uint64_t positions_before_group_ = 0;
  int32_t docs_[kBlockSize];
  uint32_t freqs_[kBlockSize];
  uint32_t position_gaps_[kBlockSize];
  uint32_t position_count_ = 0;

  ImpactAccumulator block_impacts_;
  ImpactAccumulator group_impacts_;
  ImpactLimits block_limits_;
  ImpactLimits group_limits_;

  // Each part is preceded by its length, so it is put together here first.
  BufferOutput impacts_;
  BufferOutput header_;
  BufferOutput block_;
  BufferOutput group_;
};

}  // namespace nuthatch::shard
