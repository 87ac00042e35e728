#include "indexer/seal/document_writer.h"

#include <algorithm>

namespace nuthatch::indexer {

using shard::DocValuesType;
using shard::StoredType;

DocumentWriter::DocumentWriter(const std::string& directory)
    : segment_(directory, std::string(kNewSegmentName)), stored_(segment_) {}

DocumentWriter::Field& DocumentWriter::FieldFor(std::string_view name, Use use) {
  if (const auto found = fields_.find(name); found != fields_.end()) return found->second;
  shard::FieldInfo info{std::string(name), numbers_.Assign(name)};
  if (use == Use::kKeyword || use == Use::kFilterTerm) {
    info.index_options = shard::IndexOptions::kDocs;
    info.omit_norms = true;
  }
  if (use == Use::kKeyword) {
    info.doc_values = name == shard::kIdField ? DocValuesType::kSorted : DocValuesType::kSortedSet;
  }
  if (use == Use::kNumber) info.doc_values = DocValuesType::kSortedNumeric;
  if (use == Use::kHiddenNumber) info.doc_values = DocValuesType::kNumeric;
  return fields_.emplace(name, Field{std::move(info)}).first->second;
}

void DocumentWriter::AddValue(const Value& value) {
  Field& field = FieldFor(value.field, value.use);
  if (field.info.indexed()) field.keywords.Add(size_, value.text);
  if (field.info.has_numbers()) field.numbers.push_back({size_, value.number});
  if (value.use == Use::kFilterTerm || value.use == Use::kHiddenNumber) return;
  stored_.Add(field.info.number, value.use == Use::kStoredBytes ? StoredType::kBytes : StoredType::kString,
              value.text);
}

void DocumentWriter::Add(const Document& document, std::string_view marks) {
  for (const Value& value : document.values) {
    if (value.field != shard::kContentField) AddValue(value);
  }
  if (!marks.empty()) {
    stored_.Add(FieldFor(shard::kMarksField, Use::kStoredBytes).info.number, StoredType::kBytes, marks);
  }
  for (const Value& value : document.values) {
    if (value.field == shard::kContentField) AddValue(value);
  }
  stored_.FinishDocument();
  ++size_;
}

void DocumentWriter::Seal(std::vector<SealedField> text_fields) {
  stored_.Finish();
  segment_.set_max_doc(size_);
  std::vector<SealedField> sealed = std::move(text_fields);
  for (SealedField& text : sealed) {
    text.info = FieldFor(text.info.name, Use::kText).info;
    text.info.index_options = shard::IndexOptions::kPositions;
    fields_.erase(text.info.name);
  }
  for (auto& entry : fields_) {
    Field& field = entry.second;
    sealed.push_back({field.info,
                      {},
                      [&field](shard::TermsWriter& terms) { field.keywords.WriteTerms(terms); },
                      [&field](const shard::FieldInfo& info, shard::DocValuesWriter& columns) {
                        if (info.has_keywords()) return field.keywords.WriteColumn(info, columns);
                        std::sort(field.numbers.begin(), field.numbers.end());
                        columns.AddNumbers(info, field.numbers);
                      }});
  }
  SealFields(std::move(sealed), segment_);
}

}  // namespace nuthatch::indexer
