#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shard/lucene/doc_set.h"
#include "shard/lucene/field_infos.h"
#include "shard/lucene/packed_ints.h"
#include "shard/lucene/value_dictionary.h"

namespace nuthatch::shard {

// Numbers by document, in any order of access: Lucene's NUMERIC and SORTED_NUMERIC. Thread-safe.
class NumericColumn {
 public:
  // The indexes of one document's values, which ascend.
  struct Range {
    uint64_t begin = 0;
    uint64_t end = 0;
  };

  Range ValuesOf(DocId doc) const {
    if (!docs_.Has(doc)) return {};
    const uint64_t rank = docs_.Rank(doc);
    return starts_.size() == 0 ? Range{rank, rank + 1} : RangeAt(rank);
  }

  int64_t ValueAt(uint64_t index) const {
    const Block& block = blocks_[index >> block_shift_];
    const uint64_t code = block.codes[index & ((uint64_t{1} << block_shift_) - 1)];
    return static_cast<int64_t>(table_.empty() ? block.base + multiplier_ * code : table_[code & 0xFF]);
  }

  // The document's lowest value, if it has any.
  std::optional<int64_t> Get(DocId doc) const {
    const Range range = ValuesOf(doc);
    if (range.begin == range.end) return std::nullopt;
    return ValueAt(range.begin);
  }

  bool multi_valued() const { return starts_.size() != 0; }

 private:
  friend class DocValuesReader;

  struct Block {
    uint64_t base;
    PackedInts codes;
  };

  Range RangeAt(uint64_t rank) const;

  DocSet docs_;
  MonotonicInts starts_;
  std::vector<Block> blocks_;
  std::vector<uint64_t> table_;  // Empty, or 256 entries.
  uint32_t block_shift_ = 63;
  uint64_t multiplier_ = 1;
  uint64_t value_count_ = 0;
  DataInput data_;  // For errors.
};

// Strings by document: Lucene's SORTED and SORTED_SET. A document has ordinals, which number the
// segment's distinct values in byte order. In a damaged file an ordinal may exceed the dictionary's size.
struct KeywordColumn {
  NumericColumn ordinals;
  ValueDictionary dictionary;
};

// Thread-safe. A column is prepared on first use.
class DocValuesReader {
 public:
  DocValuesReader(const SegmentFiles& files, const FieldInfos& fields);
  ~DocValuesReader();

  // Null unless the field has values of that kind.
  const NumericColumn* Numbers(const FieldInfo& field) const;
  const KeywordColumn* Keywords(const FieldInfo& field) const;

 private:
  struct Entry;

  const KeywordColumn* Load(const FieldInfo& field) const;

  uint32_t max_doc_;
  DataInput data_;
  std::map<uint32_t, std::unique_ptr<Entry>> entries_;
};

}  // namespace nuthatch::shard
