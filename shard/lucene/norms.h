#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <memory>
#include <span>

#include "shard/lucene/field_infos.h"

namespace nuthatch::shard {

// A norm is a field's length in tokens, squeezed into a byte as Lucene's BM25 does it: exact below 40, then
// rounded down to four significant bits above 24. Zero means that the document has no terms in the field.
inline constexpr uint32_t kNormOffset = 24;

constexpr uint8_t LengthToNorm(uint32_t length) {
  if (length < kNormOffset + 8) return length;
  const uint32_t excess = length - kNormOffset;
  const uint32_t shift = std::bit_width(excess) - 4;
  return kNormOffset + (shift << 3) + (excess >> shift);
}

constexpr uint32_t NormToLength(uint8_t norm) {
  if (norm < kNormOffset + 8) return norm;
  const uint32_t code = norm - kNormOffset;
  return kNormOffset + ((8 | (code & 7)) << ((code >> 3) - 1));
}

// Thread-safe.
class NormsReader {
 public:
  NormsReader(const SegmentFiles& files, const FieldInfos& fields);
  ~NormsReader();

  // One byte for each document, with at least 16 loadable bytes after the last. Empty if the field has no
  // norms. Ours are read in place; Java's sparse or constant ones are expanded on first use.
  std::span<const uint8_t> Get(const FieldInfo& field) const;

 private:
  struct Column;
  uint32_t max_doc_;
  std::map<uint32_t, std::unique_ptr<Column>> columns_;
};

class NormsWriter {
 public:
  explicit NormsWriter(NewSegment& segment) : segment_(segment) {}

  // Call once for every field that has norms, with a byte for each document.
  void Add(const FieldInfo& field, std::span<const uint8_t> norms);
  void Finish();

 private:
  NewSegment& segment_;
  std::unique_ptr<IndexOutput> meta_;
  std::unique_ptr<IndexOutput> data_;
};

}  // namespace nuthatch::shard
