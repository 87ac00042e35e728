#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "shard/lucene/field_infos.h"

namespace nuthatch::shard {

// One value of one document: a number, or the ordinal of a keyword.
struct DocValue {
  DocId doc;
  int64_t value;

  auto operator<=>(const DocValue&) const = default;
};

// Call one Add for every field that has doc values, then Finish. `values` ascend. Only SORTED_NUMERIC and
// SORTED_SET fields may have several for a document.
class DocValuesWriter {
 public:
  explicit DocValuesWriter(NewSegment& segment) : segment_(segment) {}

  void AddNumbers(const FieldInfo& field, std::span<const DocValue> values);

  // `dictionary` ascends strictly, and `values` use all of it, each entry at most once for a document.
  void AddKeywords(const FieldInfo& field, std::span<const DocValue> values,
                   std::span<const std::string_view> dictionary);

  void Finish();

 private:
  void WriteValues(std::span<const DocValue> values);

  NewSegment& segment_;
  std::unique_ptr<IndexOutput> meta_;
  std::unique_ptr<IndexOutput> data_;
};

}  // namespace nuthatch::shard
