#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shard/lucene/data_input.h"
#include "shard/lucene/data_output.h"

namespace nuthatch::shard {

// The narrowest width that Lucene's direct encoding offers for values up to `max_value`; 0 for 0.
int PackedWidth(uint64_t max_value);

// Writes values of `width` bits, lowest bit first, and the padding that Lucene's reader needs.
void WritePacked(DataOutput& output, std::span<const uint64_t> values, int width);

// Random access to what WritePacked wrote. A width of 0 gives zeros.
class PackedInts {
 public:
  PackedInts() = default;
  // `data` stands at the first value, in a file that ends with a footer.
  PackedInts(DataInput data, uint64_t count, int width);

  // Precondition: index < count.
  uint64_t operator[](uint64_t index) const {
    const uint64_t bit = index * width_;
    return LoadLittleEndian<uint64_t>(bytes_ + (bit >> 3)) >> (bit & 7) & mask_;
  }

 private:
  static constexpr uint8_t kZeros[8] = {};
  const uint8_t* bytes_ = kZeros;
  uint64_t width_ = 0;
  uint64_t mask_ = 0;
};

// An ascending sequence is cut into blocks of 2^shift values. `meta` gets each block's straight line (long
// base, float slope), offset and width; `data` gets the packed distances from that line.
inline constexpr int kMonotonicShift = 16;
void WriteMonotonic(DataOutput& meta, DataOutput& data, std::span<const uint64_t> values);

class MonotonicInts {
 public:
  MonotonicInts() = default;
  // Consumes the blocks' descriptions from `meta`. Locate() must follow.
  MonotonicInts(DataInput& meta, uint64_t count, uint32_t shift);
  void Locate(const DataInput& data);

  uint64_t size() const { return count_; }

  // Precondition: index < size().
  uint64_t operator[](uint64_t index) const {
    const Block& block = blocks_[index >> shift_];
    const uint64_t within = index & ((uint64_t{1} << shift_) - 1);
    return block.base + static_cast<int64_t>(block.slope * static_cast<float>(within)) +
           block.distances[within];
  }

 private:
  struct Block {
    uint64_t base;
    float slope;
    uint64_t offset;
    int width;
    PackedInts distances;
  };
  std::vector<Block> blocks_;
  uint64_t count_ = 0;
  uint32_t shift_ = 0;
};

}  // namespace nuthatch::shard
