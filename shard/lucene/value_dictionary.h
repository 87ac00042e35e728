#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "shard/lucene/packed_ints.h"

namespace nuthatch::shard {

// The distinct values of a keyword column, in byte order. Thread-safe.
class ValueDictionary {
 public:
  // `values` ascend strictly.
  static void Write(DataOutput& meta, DataOutput& data, std::span<const std::string_view> values);

  ValueDictionary() = default;
  // Consumes the dictionary's description from `meta`.
  ValueDictionary(DataInput& meta, const DataInput& data);

  uint64_t size() const { return size_; }

  // Unpacks one block of 64 values: about a microsecond. Throws CorruptError if there is no such ordinal.
  std::string At(uint64_t ordinal) const;

  // The first ordinal whose value is not less than `value`; size() if there is none.
  uint64_t LowerBound(std::string_view value) const;
  std::optional<uint64_t> Find(std::string_view value) const;

  // Visits every value in order.
  void ForEach(const std::function<void(uint64_t ordinal, std::string_view value)>& visit) const;

 private:
  class BlockCursor;

  uint64_t size_ = 0;
  uint32_t max_block_size_ = 0;
  MonotonicInts block_offsets_;
  DataInput blocks_;
};

}  // namespace nuthatch::shard
