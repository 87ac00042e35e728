#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "shard/lucene/field_infos.h"

namespace nuthatch::shard {
class DocValuesWriter;
class TermsWriter;
}  // namespace nuthatch::shard

namespace nuthatch::indexer {

// Every segment is written alone in a directory under this name, and renamed when it joins a shard.
inline constexpr std::string_view kNewSegmentName = "_0";

// One field of a segment that is being sealed. The functions are called once, if `info` calls for them.
struct SealedField {
  shard::FieldInfo info;
  std::vector<uint8_t> norms;  // May end early; the rest are zero.
  std::function<void(shard::TermsWriter&)> write_terms;
  std::function<void(const shard::FieldInfo&, shard::DocValuesWriter&)> write_column;
};

// Writes all of a segment but its stored values, which must be finished, and finishes it.
void SealFields(std::vector<SealedField> fields, shard::NewSegment& segment);

// A standard field has the same number in every segment, which lets a merge copy stored values unread.
class FieldNumbers {
 public:
  // Call once for each field.
  uint32_t Assign(std::string_view field);

 private:
  uint32_t other_fields_ = 0;
};

}  // namespace nuthatch::indexer
