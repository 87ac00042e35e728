#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "shard/lucene/segment_files.h"

namespace nuthatch::shard {

// The documents that have a value in a column of norms or doc values. The column holds values for these
// alone, in order.
class DocSet {
 public:
  // Where a set lies in its data file, as the metadata file gives it.
  struct Location {
    static Location Read(DataInput& meta);
    int64_t offset = 0;
    uint8_t rank_power = 0;
  };

  // `docs` ascend. Writes the set to `data` and its Location to `meta`.
  static void Write(DataOutput& meta, DataOutput& data, std::span<const DocId> docs, uint32_t max_doc);
  // The same for the set of all documents.
  static void WriteFull(DataOutput& meta);

  DocSet() = default;
  DocSet(const DataInput& data, const Location& location, uint32_t max_doc);

  uint32_t size() const { return size_; }
  bool Has(DocId doc) const {
    return words_.empty() ? size_ != 0 : (words_[doc >> 6] >> (doc & 63) & 1) != 0;
  }

  // The number of members below `doc`. Precondition: Has(doc).
  uint32_t Rank(DocId doc) const {
    if (words_.empty()) return doc;
    return ranks_[doc >> 6] + std::popcount(words_[doc >> 6] & ((uint64_t{1} << (doc & 63)) - 1));
  }

 private:
  uint32_t size_ = 0;
  std::vector<uint64_t> words_;  // Empty if the set is empty or full.
  std::vector<uint32_t> ranks_;
};

}  // namespace nuthatch::shard
