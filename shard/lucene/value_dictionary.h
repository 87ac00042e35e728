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

  // Walks the values in order, from before the first one of a block.
  class Cursor {
   public:
    explicit Cursor(const ValueDictionary& dictionary, uint64_t block = 0);

    // False at the end.
    bool Next();
    uint64_t ordinal() const { return next_ordinal_ - 1; }
    std::string_view value() const { return value_; }

   private:
    void Unpack();

    const ValueDictionary* dictionary_;
    uint64_t next_ordinal_;
    std::string value_;
    DataInput packed_;
    std::vector<char> unpacked_;
    DataInput suffixes_;
  };

 private:
  DataInput Block(uint64_t block) const;

  uint64_t size_ = 0;
  uint32_t max_block_size_ = 0;
  MonotonicInts block_offsets_;
  DataInput blocks_;
};

}  // namespace nuthatch::shard
