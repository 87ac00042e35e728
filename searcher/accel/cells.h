#pragma once

// A segment's documents form a tree of cells with 64 children each, so that one machine word says which
// children matter: 64 documents make a range, 64 ranges a window, and 64 windows a zone.

#include <bit>
#include <cstdint>

namespace nuthatch::searcher {

inline constexpr uint32_t kLanes = 64;
inline constexpr int kRangeShift = 6;
inline constexpr int kWindowShift = 12;
inline constexpr int kZoneShift = 18;

// How many cells of 2^shift documents it takes to hold `max_doc` documents.
constexpr uint32_t CellCount(uint32_t max_doc, int shift) {
  return static_cast<uint32_t>((uint64_t{max_doc} + (uint64_t{1} << shift) - 1) >> shift);
}

// The bit of cell or document number `index` within its parent.
constexpr uint64_t LaneBit(uint32_t index) { return uint64_t{1} << index % kLanes; }

// The lanes of cell number `index` that are among the first `count` children of its level.
constexpr uint64_t ExistingLanes(uint32_t count, uint32_t index) {
  const uint32_t lanes = count - index * kLanes;
  return lanes >= kLanes ? UINT64_MAX : LaneBit(lanes) - 1;
}

template <typename Visit>
[[gnu::always_inline]] inline void ForEachLane(uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<uint32_t>(std::countr_zero(mask)));
}

}  // namespace nuthatch::searcher
