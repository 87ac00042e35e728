#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "shard/lucene/stored_fields.h"

namespace nuthatch::shard {

// Writes the stored values of a segment's documents, in order, as they come.
class StoredFieldsWriter {
 public:
  explicit StoredFieldsWriter(NewSegment& segment);

  // `type` is kString, for well-formed UTF-8, or kBytes.
  void Add(uint32_t field_number, StoredType type, std::string_view value);
  void FinishDocument();

  // Appends all documents of a chunk without unpacking it, and returns true, if the chunk has this writer's
  // layout. Its field numbers must mean the same in both segments.
  [[nodiscard]] bool CopyChunk(const StoredChunk& chunk);

  void Finish();

 private:
  void StartChunk(uint32_t doc_count);
  void FlushChunk();
  void WriteSlice(std::string_view bytes);

  NewSegment& segment_;
  std::unique_ptr<IndexOutput> data_;
  std::vector<uint64_t> first_docs_{0};
  std::vector<uint64_t> chunk_offsets_;

  BufferOutput pending_;
  BufferOutput compressed_;
  std::vector<uint32_t> value_counts_;
  std::vector<uint32_t> sizes_;
  uint32_t open_values_ = 0;
  uint64_t open_start_ = 0;
};

}  // namespace nuthatch::shard
