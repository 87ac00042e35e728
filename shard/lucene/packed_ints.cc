#include "shard/lucene/packed_ints.h"

#include <algorithm>
#include <array>
#include <bit>

namespace nuthatch::shard {
namespace {

constexpr std::array kPackedWidths{0, 1, 2, 4, 8, 12, 16, 20, 24, 28, 32, 40, 48, 56, 64};

// Lucene loads each value as a whole short, int or long.
int PaddingBytes(int width) {
  const int load_width = width <= 8 ? width : static_cast<int>(std::bit_ceil(static_cast<unsigned>(width)));
  return (load_width - width + 7) / 8;
}

void WriteMonotonicBlock(DataOutput& meta, DataOutput& data, uint64_t data_start,
                         std::span<const uint64_t> values) {
  const auto slope = static_cast<float>(static_cast<double>(values.back() - values.front()) /
                                        static_cast<double>(std::max<size_t>(1, values.size() - 1)));
  std::vector<uint64_t> distances(values.size());
  int64_t base = INT64_MAX;
  for (size_t i = 0; i < values.size(); ++i) {
    distances[i] = values[i] - static_cast<int64_t>(slope * static_cast<float>(i));
    base = std::min(base, static_cast<int64_t>(distances[i]));
  }
  for (uint64_t& distance : distances) distance -= base;
  const int width = PackedWidth(*std::max_element(distances.begin(), distances.end()));
  meta.WriteLong(base);
  meta.WriteInt(std::bit_cast<uint32_t>(slope));
  meta.WriteLong(data.position() - data_start);
  meta.WriteByte(width);
  WritePacked(data, distances, width);
}

}  // namespace

int PackedWidth(uint64_t max_value) {
  return *std::lower_bound(kPackedWidths.begin(), kPackedWidths.end(),
                           static_cast<int>(std::bit_width(max_value)));
}

void WritePacked(DataOutput& output, std::span<const uint64_t> values, int width) {
  if (width == 0) return;
  const size_t size = (values.size() * width + 7) / 8 + PaddingBytes(width);
  uint8_t* const bytes = output.Reserve(size + sizeof(uint64_t));
  std::fill_n(bytes, size + sizeof(uint64_t), 0);
  uint64_t bit = 0;
  for (const uint64_t value : values) {
    StoreLittleEndian<uint64_t>(bytes + bit / 8, bytes[bit / 8] | value << (bit % 8));
    bit += width;
  }
  output.Advance(size);
}

PackedInts::PackedInts(DataInput data, uint64_t count, int width) {
  if (!std::binary_search(kPackedWidths.begin(), kPackedWidths.end(), width) || count > UINT64_MAX / 128) {
    data.Fail("packed numbers have an impossible width or count");
  }
  if (width == 0) return;
  bytes_ = data.Take((count * width + 7) / 8);
  width_ = width;
  mask_ = UINT64_MAX >> (64 - width);
}

void WriteMonotonic(DataOutput& meta, DataOutput& data, std::span<const uint64_t> values) {
  constexpr size_t kBlockSize = size_t{1} << kMonotonicShift;
  const uint64_t data_start = data.position();
  for (size_t first = 0; first < values.size(); first += kBlockSize) {
    WriteMonotonicBlock(meta, data, data_start,
                        values.subspan(first, std::min(kBlockSize, values.size() - first)));
  }
}

MonotonicInts::MonotonicInts(DataInput& meta, uint64_t count, uint32_t shift) : count_(count), shift_(shift) {
  if (shift > 22) meta.Fail("a sequence has an impossible block size");
  for (uint64_t first = 0; first < count; first += uint64_t{1} << shift) {
    blocks_.push_back(
        {meta.ReadLong(), std::bit_cast<float>(meta.ReadInt()), meta.ReadLong(), meta.ReadByte()});
  }
}

void MonotonicInts::Locate(const DataInput& data) {
  uint64_t left = count_;
  for (Block& block : blocks_) {
    const uint64_t count = std::min(left, uint64_t{1} << shift_);
    block.distances = PackedInts(data.At(data.position() + block.offset), count, block.width);
    left -= count;
  }
}

}  // namespace nuthatch::shard
