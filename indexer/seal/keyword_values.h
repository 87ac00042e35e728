#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shard/lucene/doc_values_writer.h"

namespace nuthatch::shard {
class TermsWriter;
}

namespace nuthatch::indexer {

// The values of one keyword field in one batch. Its column needs them sorted, which also inverts them.
class KeywordValues {
 public:
  void Add(shard::DocId doc, std::string_view value);

  // Call in this order, once each, after the last Add.
  void WriteTerms(shard::TermsWriter& terms);
  void WriteColumn(const shard::FieldInfo& field, shard::DocValuesWriter& columns);

 private:
  struct Entry {
    uint64_t offset;
    uint32_t size;
    shard::DocId doc;
  };

  std::string_view ValueOf(const Entry& entry) const { return {bytes_.data() + entry.offset, entry.size}; }

  std::string bytes_;
  std::vector<Entry> entries_;
  std::vector<std::string_view> dictionary_;
  std::vector<shard::DocValue> ordinals_;
};

}  // namespace nuthatch::indexer
