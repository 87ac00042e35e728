#include "shard/lucene/doc_values_writer.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "shard/lucene/doc_set.h"
#include "shard/lucene/doc_values_format.h"
#include "shard/lucene/packed_ints.h"
#include "shard/lucene/value_dictionary.h"

namespace nuthatch::shard {

void DocValuesWriter::AddNumbers(const FieldInfo& field, std::span<const DocValue> values) {
  if (!meta_) {
    meta_ = segment_.Create(kDocValuesMetaFormat, kDocValuesSuffix);
    data_ = segment_.Create(kDocValuesDataFormat, kDocValuesSuffix);
  }
  std::vector<DocId> docs;
  std::vector<uint64_t> starts;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!docs.empty() && docs.back() == values[i].doc) continue;
    docs.push_back(values[i].doc);
    starts.push_back(i);
  }
  starts.push_back(values.size());
  const bool multi_valued = values.size() > docs.size();

  meta_->WriteInt(field.number);
  meta_->WriteByte(DocValuesTypeByte(field.doc_values));
  if (field.doc_values == DocValuesType::kSortedSet) meta_->WriteByte(multi_valued ? 1 : 0);
  DocSet::Write(*meta_, *data_, docs, segment_.max_doc());
  WriteValues(values);
  if (multi_valued || field.doc_values == DocValuesType::kSortedNumeric) meta_->WriteInt(docs.size());
  if (multi_valued) {
    const uint64_t start = data_->position();
    meta_->WriteLong(start);
    meta_->WriteVInt(kMonotonicShift);
    WriteMonotonic(*meta_, *data_, starts);
    meta_->WriteLong(data_->position() - start);
  }
}

void DocValuesWriter::AddKeywords(const FieldInfo& field, std::span<const DocValue> values,
                                  std::span<const std::string_view> dictionary) {
  AddNumbers(field, values);
  ValueDictionary::Write(*meta_, *data_, dictionary);
}

// Writes each value as base + multiplier * code. For ordinals these come out as 0 and 1, as Lucene requires.
void DocValuesWriter::WriteValues(std::span<const DocValue> values) {
  int64_t base = values.empty() ? 0 : INT64_MAX;
  for (const DocValue& entry : values) base = std::min(base, entry.value);
  std::vector<uint64_t> codes;
  codes.reserve(values.size());
  uint64_t multiplier = 0;
  uint64_t largest = 0;
  for (const DocValue& entry : values) {
    codes.push_back(static_cast<uint64_t>(entry.value) - static_cast<uint64_t>(base));
    if (multiplier != 1) multiplier = std::gcd(multiplier, codes.back());
    largest = std::max(largest, codes.back());
  }
  multiplier = std::max<uint64_t>(multiplier, 1);
  if (multiplier > 1) {
    for (uint64_t& code : codes) code /= multiplier;
  }
  const int width = PackedWidth(largest / multiplier);

  const uint64_t start = data_->position();
  WritePacked(*data_, codes, width);
  meta_->WriteLong(values.size());
  meta_->WriteInt(UINT32_MAX);
  meta_->WriteByte(width);
  meta_->WriteLong(base);
  meta_->WriteLong(multiplier);
  meta_->WriteLong(start);
  meta_->WriteLong(data_->position() - start);
  meta_->WriteLong(UINT64_MAX);
}

void DocValuesWriter::Finish() {
  if (!meta_) return;
  meta_->WriteInt(kEndOfFields);
  meta_->Finish();
  data_->Finish();
}

}  // namespace nuthatch::shard
