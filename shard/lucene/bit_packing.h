#pragma once

// Lucene's layout for 128 values of equal width, made for SIMD. The values are first folded into 32-bit
// integers that hold 32 / lane_bits lanes each, earlier values in higher lanes. Those integers fill
// 4 * bits words in rounds, from the top of each lane down. The integers left after the last whole round
// run through the spare low bits of the words as one stream.

#include <cstddef>
#include <cstdint>

namespace nuthatch::shard {

inline constexpr uint32_t kBlockSize = 128;

constexpr size_t PackedBlockBytes(int bits) { return size_t{kBlockSize / 8} * bits; }

// `lane_bits` is 8, 16 or 32, and 1 <= bits <= lane_bits.
void PackBlock(const uint32_t* values, int bits, int lane_bits, uint8_t* packed);

// May load 16 bytes past the end of `packed`.
void UnpackBlock(const uint8_t* packed, int bits, int lane_bits, uint32_t* values);

}  // namespace nuthatch::shard
