#include "shard/lucene/bit_packing.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

#include "base/bytes.h"
#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shard/lucene/bit_packing.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nuthatch::shard::HWY_NAMESPACE {  // NOLINT(modernize-concat-nested-namespaces)

namespace hn = hwy::HWY_NAMESPACE;

// Writes `count` fields of each word, the first `first_shift` bits up and each next one `step` bits lower.
// May load and store four words too many.
void SplitWords(const uint32_t* words, int word_count, int first_shift, int step, int count, uint32_t mask,
                uint32_t* out) {
  const hn::CappedTag<uint32_t, 8> tag;
  const auto masks = hn::Set(tag, mask);
  for (int field = 0; field < count; ++field, out += word_count) {
    const int shift = first_shift - field * step;
    for (int i = 0; i < word_count; i += static_cast<int>(hn::Lanes(tag))) {
      hn::StoreU(hn::And(hn::ShiftRightSame(hn::LoadU(tag, words + i), shift), masks), tag, out + i);
    }
  }
}

}  // namespace nuthatch::shard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nuthatch::shard {

namespace {

// The lowest `bits` bits of every lane.
constexpr uint32_t LaneMask(int bits, int lane_bits) {
  const auto mask = static_cast<uint32_t>((uint64_t{1} << bits) - 1);
  return mask * (lane_bits == 8 ? 0x01010101U : lane_bits == 16 ? 0x00010001U : 1U);
}

// Calls visit(value, value_shift, word, word_shift, width) for each run of bits that one of `pieces`
// leftover values shares with one word.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachPiece(int bits, int spare_bits, int pieces, Visit visit) {
  int value = 0;
  int word = 0;
  int value_left = bits;
  int word_left = spare_bits;
#pragma GCC unroll 32
  for (int piece = 0; piece < pieces; ++piece) {
    const int width = std::min(value_left, word_left);
    value_left -= width;
    word_left -= width;
    visit(value, value_left, word, word_left, width);
    if (value_left == 0) ++value, value_left = bits;
    if (word_left == 0) ++word, word_left = spare_bits;
  }
}

// The stream through the spare bits repeats its pattern after `words` words, which hold `values` values.
struct SparePeriod {
  constexpr SparePeriod(int bits, int spare_bits)
      : words(bits / std::gcd(bits, spare_bits)), values(spare_bits / std::gcd(bits, spare_bits)) {}
  constexpr int Pieces() const { return words + values - 1; }

  int words;
  int values;
};

template <int kLaneBits, int kBits>
void GatherSpareBits(const uint8_t* packed, uint32_t* out) {
  if constexpr (kLaneBits % kBits != 0) {
    constexpr SparePeriod kPeriod(kBits, kLaneBits % kBits);
    for (int first = 0; first < 4 * kBits; first += kPeriod.words, out += kPeriod.values) {
      uint32_t sum = 0;
      ForEachPiece(kBits, kLaneBits % kBits, kPeriod.Pieces(),
                   [&](int value, int value_shift, int word, int word_shift, int width) {
                     const auto source = LoadLittleEndian<uint32_t>(packed + 4 * (first + word));
                     sum |= (source >> word_shift & LaneMask(width, kLaneBits)) << value_shift;
                     if (value_shift == 0) out[value] = std::exchange(sum, 0);
                   });
    }
  }
}

template <int kLaneBits, int... kIndexes>
constexpr auto SpareGatherers(std::integer_sequence<int, kIndexes...>) {
  return std::array<void (*)(const uint8_t*, uint32_t*), 32>{&GatherSpareBits<kLaneBits, kIndexes + 1>...};
}

// By lane_bits / 16, then by bits - 1.
constexpr std::array kSpareGatherers{SpareGatherers<8>(std::make_integer_sequence<int, 8>()),
                                     SpareGatherers<16>(std::make_integer_sequence<int, 16>()),
                                     SpareGatherers<32>(std::make_integer_sequence<int, 32>())};

template <int kLaneBits>
void FoldIntoLanes(const uint32_t* __restrict values, uint32_t* __restrict folded) {
  constexpr int kCount = 4 * kLaneBits;
  for (int i = 0; i < kCount; ++i) {
    uint32_t lanes = 0;
#pragma GCC unroll 4
    for (int lane = 0; lane < 32 / kLaneBits; ++lane) {
      lanes |= values[lane * kCount + i] << (32 - kLaneBits * (lane + 1));
    }
    folded[i] = lanes;
  }
}

}  // namespace

void PackBlock(const uint32_t* values, int bits, int lane_bits, uint8_t* packed) {
  uint32_t folded[kBlockSize];
  if (lane_bits == 8) FoldIntoLanes<8>(values, folded);
  if (lane_bits == 16) FoldIntoLanes<16>(values, folded);
  const uint32_t* next = lane_bits == 32 ? values : folded;

  uint32_t words[kBlockSize] = {};
  const int word_count = 4 * bits;
  for (int shift = lane_bits - bits; shift >= 0; shift -= bits, next += word_count) {
    for (int i = 0; i < word_count; ++i) words[i] |= next[i] << shift;
  }
  if (const int spare_bits = lane_bits % bits; spare_bits != 0) {
    const SparePeriod period(bits, spare_bits);
    ForEachPiece(bits, spare_bits, period.Pieces() * (word_count / period.words),
                 [&](int value, int value_shift, int word, int word_shift, int width) {
                   words[word] |= (next[value] >> value_shift & LaneMask(width, lane_bits)) << word_shift;
                 });
  }
  std::memcpy(packed, words, PackedBlockBytes(bits));
}

void UnpackBlock(const uint8_t* packed, int bits, int lane_bits, uint32_t* values) {
  const auto split = NUTHATCH_FOR_THIS_CPU(SplitWords);
  alignas(32) uint32_t folded[kBlockSize + 8];
  const int rounds = lane_bits / bits;
  split(reinterpret_cast<const uint32_t*>(packed), 4 * bits, lane_bits - bits, bits, rounds,
        LaneMask(bits, lane_bits), folded);
  kSpareGatherers[lane_bits / 16][bits - 1](packed, folded + rounds * 4 * bits);
  split(folded, 4 * lane_bits, 32 - lane_bits, lane_bits, 32 / lane_bits, LaneMask(lane_bits, 32), values);
}

}  // namespace nuthatch::shard
#endif
