#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "indexer/document.h"
#include "indexer/seal/keyword_values.h"
#include "indexer/seal/sealed_field.h"
#include "shard/lucene/stored_fields_writer.h"

namespace nuthatch::indexer {

// Writes a segment from documents whose text is inverted elsewhere. Not thread-safe.
class DocumentWriter {
 public:
  // `directory` must exist.
  explicit DocumentWriter(const std::string& directory);

  uint32_t size() const { return size_; }

  // `marks` are the content's text marks.
  void Add(const Document& document, std::string_view marks);

  // Of each text field, only the name, the norms and write_terms need be set.
  void Seal(std::vector<SealedField> text_fields);

 private:
  struct Field {
    shard::FieldInfo info;
    KeywordValues keywords;
    std::vector<shard::DocValue> numbers;
  };

  Field& FieldFor(std::string_view name, Use use);
  void AddValue(const Value& value);

  shard::NewSegment segment_;
  shard::StoredFieldsWriter stored_;
  FieldNumbers numbers_;
  std::map<std::string, Field, std::less<>> fields_;
  uint32_t size_ = 0;
};

}  // namespace nuthatch::indexer
