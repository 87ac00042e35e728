#include "searcher/engine/lanes.h"

#include <array>

#include "base/simd_targets.h"
#include "searcher/accel/range_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "searcher/engine/lanes.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nuthatch::searcher::HWY_NAMESPACE {  // NOLINT(modernize-concat-nested-namespaces)

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 8>;
using Ints = hn::Rebind<int32_t, Floats>;
using Bytes = hn::Rebind<uint8_t, Floats>;
using Vector = hn::Vec<Floats>;

#define NUTHATCH_EACH_VECTOR(lane) HWY_UNROLL(8) for (size_t lane = 0; (lane) < kLanes; (lane) += Step())

HWY_INLINE size_t Step() { return hn::Lanes(Floats()); }
HWY_INLINE Vector Load(const float* values) { return hn::LoadU(Floats(), values); }
HWY_INLINE Vector Splat(float value) { return hn::Set(Floats(), value); }
HWY_INLINE void Store(Vector vector, float* values) { hn::StoreU(vector, Floats(), values); }

HWY_INLINE hn::Mask<Floats> MaskAt(uint64_t mask, size_t lane) {
  const uint8_t bits[8] = {static_cast<uint8_t>(mask >> lane)};
  return hn::LoadMaskBits(Floats(), bits);
}

HWY_INLINE Vector LoadMasked(const Lanes& lanes, size_t lane) {
  return hn::IfThenElseZero(MaskAt(lanes.mask, lane), Load(lanes.values + lane));
}

HWY_INLINE uint64_t BitsAtLeast(Vector vector, float floor, size_t lane) {
  uint8_t bits[8] = {};
  hn::StoreMaskBits(Floats(), hn::Ge(vector, Splat(floor)), bits);
  return uint64_t{bits[0]} << lane;
}

// Bm25Score.
HWY_INLINE Vector Saturate(Vector inverse_drag, float weight) {
  return hn::Sub(Splat(weight), hn::Div(Splat(weight), hn::Add(Splat(1), inverse_drag)));
}

uint64_t AtLeast(const float* values, float floor) {
  uint64_t mask = 0;
  NUTHATCH_EACH_VECTOR(lane) mask |= BitsAtLeast(Load(values + lane), floor, lane);
  return mask;
}

uint32_t Greatest(const float* values, uint64_t mask) {
  if ((mask & (mask - 1)) != 0) {
    Vector best = Splat(0);
    NUTHATCH_EACH_VECTOR(lane)
    best = hn::Max(best, hn::IfThenElseZero(MaskAt(mask, lane), Load(values + lane)));
    const uint64_t greatest = mask & AtLeast(values, hn::GetLane(hn::MaxOfLanes(Floats(), best)));
    if (greatest != 0) mask = greatest;  // A boost that overflows leaves no number to compare.
  }
  return hwy::Num0BitsBelowLS1Bit_Nonzero64(mask);
}

template <bool kKeep>
uint64_t AddLanes(const Lanes& lanes, float floor, float* HWY_RESTRICT sums) {
  uint64_t mask = 0;
  NUTHATCH_EACH_VECTOR(lane) {
    const Vector sum = kKeep ? hn::Add(Load(sums + lane), LoadMasked(lanes, lane)) : LoadMasked(lanes, lane);
    Store(sum, sums + lane);
    mask |= BitsAtLeast(sum, floor, lane);
  }
  return mask;
}

uint64_t ShortWithout(const Lanes& lanes, float floor, const float* sums) {
  uint64_t enough = 0;
  NUTHATCH_EACH_VECTOR(lane)
  enough |= BitsAtLeast(hn::Sub(Load(sums + lane), LoadMasked(lanes, lane)), floor, lane);
  return ~enough;
}

void Lower(const Lanes& lanes, float* HWY_RESTRICT values) {
  NUTHATCH_EACH_VECTOR(lane) Store(hn::Min(Load(values + lane), Load(lanes.values + lane)), values + lane);
}

void Blend(const Lanes& lanes, float share, float* HWY_RESTRICT best, float* HWY_RESTRICT values) {
  NUTHATCH_EACH_VECTOR(lane) {
    const Vector next = LoadMasked(lanes, lane);
    const Vector old_best = Load(best + lane);
    const Vector new_best = hn::Max(old_best, next);
    const Vector gain = hn::MulAdd(Splat(share), hn::Min(old_best, next), hn::Sub(new_best, old_best));
    Store(new_best, best + lane);
    Store(hn::Add(Load(values + lane), gain), values + lane);
  }
}

void ScoreBounds(const Lanes& inverse_drags, float weight, float* HWY_RESTRICT scores) {
  const Vector margin = Splat(1.0001F);  // For rounding on the way here.
  NUTHATCH_EACH_VECTOR(lane) {
    Store(Saturate(hn::Mul(Load(inverse_drags.values + lane), margin), weight), scores + lane);
  }
}

void ScoreDocs(const Lanes& freqs, const uint8_t* norms, const float* inverse_norms, float weight,
               float* HWY_RESTRICT scores) {
  for (uint64_t left = freqs.mask; left != 0;) {
    const size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero64(left) & ~(Step() - 1);
    left &= ~(((uint64_t{1} << Step()) - 1) << lane);
    const auto indexes = hn::PromoteTo(Ints(), hn::LoadU(Bytes(), norms + lane));
    const Vector inverse_norm = hn::GatherIndex(Floats(), inverse_norms, indexes);
    Store(Saturate(hn::Mul(Load(freqs.values + lane), inverse_norm), weight), scores + lane);
  }
}

// For each mask of eight lanes, how many of its bits lie below each lane.
constexpr auto kLaneRanks = [] {
  std::array<std::array<uint8_t, 8>, 256> ranks{};
  for (unsigned mask = 0; mask < 256; ++mask) {
    for (unsigned lane = 0; lane < 8; ++lane) ranks[mask][lane] = std::popcount(mask & ((1U << lane) - 1));
  }
  return ranks;
}();

HWY_INLINE uint32_t Count(uint64_t mask) { return hwy::PopCount(mask); }
HWY_INLINE uint32_t RankOf(uint64_t mask, size_t lane) { return Count(mask & ((uint64_t{1} << lane) - 1)); }

void ReadGrades(const uint8_t* grades, uint64_t present, float drag_per_grade, float weight,
                float* HWY_RESTRICT bounds) {
  const Vector above = Splat(weight > 0 ? weight * 1.0001F : 1);  // The margin is for rounding.
  const Vector added = Splat(weight > 0 ? 1 : 1 / kGreatestInverse);
  NUTHATCH_EACH_VECTOR(lane) {
    auto bytes = hn::LoadU(Bytes(), grades + RankOf(present, lane));
#if HWY_TARGET != HWY_SCALAR
    bytes = hn::TableLookupBytes(bytes, hn::LoadU(Bytes(), kLaneRanks[present >> lane & 0xFF].data()));
#endif
    const Vector grade = hn::ConvertTo(Floats(), hn::PromoteTo(Ints(), bytes));
    Store(hn::Div(above, hn::MulAdd(hn::Mul(grade, grade), Splat(drag_per_grade), added)), bounds + lane);
  }
}

HWY_INLINE uint64_t DocsOfRange(const uint8_t* range) {
  const uint32_t listed = range[0] >> kListedLanesShift;
  const auto bytes = shard::LoadLittleEndian<uint64_t>(range + 1);
#if HWY_TARGET == HWY_AVX2
  // Bytes past the list become copies of its first, and no branch depends on its length.
  const uint64_t in_list = (uint64_t{1} << 8 * listed) - 1;
  const uint64_t lanes = (bytes & in_list) | ((bytes & 0xFF) * 0x0101010101010101 & ~in_list);
  const hn::Full256<uint64_t> longs;
  const auto bits_of = [&](uint64_t four) {
    const auto shifts = hn::Set(longs, four) >> hn::ShiftLeft<3>(hn::Iota(longs, 0));
    return hn::Set(longs, 1) << hn::And(shifts, hn::Set(longs, kLanes - 1));
  };
  const auto bits = hn::Or(bits_of(lanes), bits_of(lanes >> 32));
  const auto half = hn::Or(hn::LowerHalf(bits), hn::UpperHalf(hn::Full128<uint64_t>(), bits));
  const uint64_t from_list = hn::GetLane(hn::Or(half, hn::Shuffle01(half)));
#else
  uint64_t from_list = 0;
  for (uint32_t i = 0; i < listed; ++i) from_list |= LaneBit(range[1 + i]);
#endif
  const uint64_t is_listed = -uint64_t{listed != 0};
  return (from_list & is_listed) | (bytes & ~is_listed);
}

// Calls use(lane, frequency) for the range's documents that are `among` those wanted, and returns them.
template <typename Use>
HWY_INLINE uint64_t ForEachPosting(const uint8_t* range, uint64_t among, Use use) {
  const uint32_t listed = range[0] >> kListedLanesShift;
  const uint32_t width = range[0] & ((1U << kListedLanesShift) - 1);
  const uint64_t present = DocsOfRange(range);
  const uint8_t* packed = range + 1 + (listed != 0 ? listed : sizeof present);
  for (uint64_t left = present & among; left != 0; left &= left - 1) {
    const size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero64(left);
    const uint32_t bit = RankOf(present, lane) * width;
    const uint64_t code = shard::LoadLittleEndian<uint64_t>(packed + bit / 8) >> bit % 8;
    use(lane, static_cast<float>(1 + static_cast<int64_t>(code & ((uint64_t{1} << width) - 1))));
  }
  return present & among;
}

uint64_t ReadRange(const uint8_t* range, uint64_t among, float* HWY_RESTRICT freqs) {
  if (freqs == nullptr) return DocsOfRange(range) & among;
  return ForEachPosting(range, among, [&](size_t lane, float freq) { freqs[lane] = freq; });
}

uint64_t ScoreRange(const uint8_t* range, uint64_t among, const uint8_t* norms, const float* inverse_norms,
                    float weight, float* HWY_RESTRICT scores) {
  return ForEachPosting(range, among, [&](size_t lane, float freq) {
    scores[lane] = Bm25Score(weight, freq * inverse_norms[norms[lane]]);
  });
}

uint64_t SiftRanges(const uint8_t* window, uint64_t present, size_t last_offset, uint64_t ranges,
                    uint64_t* HWY_RESTRICT docs) {
  const uint8_t* offsets = window + Count(present);
  for (uint64_t left = ranges; left != 0; left &= left - 1) {
    const size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero64(left);
    const size_t offset = shard::LoadLittleEndian<uint16_t>(offsets + 2 * RankOf(present, lane));
    docs[lane] &= DocsOfRange(window + std::min(offset, last_offset));
    ranges ^= uint64_t{docs[lane] == 0} << lane;
  }
  return ranges;
}

uint32_t CountLanes(uint64_t mask) { return Count(mask); }

uint32_t CountAll(const uint64_t* masks, uint64_t among) {
  uint32_t count = 0;
  for (; among != 0; among &= among - 1) count += Count(masks[hwy::Num0BitsBelowLS1Bit_Nonzero64(among)]);
  return count;
}

const LaneKernels* TargetKernels() {
  static constexpr LaneKernels kKernels{AtLeast,   Greatest,   AddLanes<true>, AddLanes<false>, ShortWithout,
                                        Lower,     Blend,      ScoreBounds,    ScoreDocs,       ReadGrades,
                                        ReadRange, ScoreRange, SiftRanges,     CountLanes,      CountAll};
  return &kKernels;
}

#undef NUTHATCH_EACH_VECTOR

}  // namespace nuthatch::searcher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nuthatch::searcher {

const LaneKernels& ChooseLaneKernels() { return *NUTHATCH_FOR_THIS_CPU(TargetKernels)(); }

}  // namespace nuthatch::searcher
#endif
