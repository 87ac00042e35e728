#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "searcher/engine/lanes.h"

namespace nuthatch::searcher {

enum class Level : uint8_t { kZone, kWindow, kRange };

// Cells of one level are numbered through the whole segment.
struct Cell {
  Level level;
  uint32_t index;

  // A lane stands for 2^lane_shift() documents.
  int lane_shift() const { return kWindowShift - kRangeShift * static_cast<int>(level); }
};

inline constexpr float kNoMatch = -1;

// Some of a window's documents.
struct WindowDocs {
  uint64_t ranges = 0;
  std::array<uint64_t, kLanes> docs;  // By range. Those outside `ranges` mean nothing.
};

// What a matcher's parent may know about it.
struct MatcherTraits {
  uint32_t max_doc = 0;
  int64_t cost = 0;     // About how many documents it matches.
  float weight = 0;     // About how much they score.
  bool valued = true;   // If not, all its values are 0.
  bool certain = true;  // Every document that Bound lets through matches.
};

// One node of a plan, over one segment. It answers for the 64 children of a cell at once: which of them may
// hold a match, and the most that one can be worth. The worth is a score, or below a BM25 node a frequency.
//
// Callers work downwards: zones first. Then a window that its zone let through, then any
// ranges that this window let through, each followed by Score for documents that it let through.
class Matcher {
 public:
  explicit Matcher(const MatcherTraits& traits)
      : kernels(ChooseLaneKernels()), traits_(traits), zones_(CellCount(traits.max_doc, kZoneShift)) {}
  virtual ~Matcher() = default;

  // Looks only `among` those lanes. Lanes worth less than `floor` may be dropped or understated.
  // For a zone, `floor` is 0.
  const Lanes& Bound(Cell cell, uint64_t among, float floor) {
    Lanes& lanes = cell.level == Level::kRange    ? range_
                   : cell.level == Level::kWindow ? window_
                                                  : zones_[cell.index];
    lanes.mask = among != 0 && MayMatch(cell) ? Fill(cell, among, floor, lanes.values) : 0;
    return lanes;
  }

  // What the cell's parent said of it.
  bool MayMatch(Cell cell) const {
    return cell.level == Level::kZone || (Parent(cell).mask & LaneBit(cell.index)) != 0;
  }
  float Ceiling(Cell cell) const {
    return cell.level != Level::kZone && MayMatch(cell) ? Parent(cell).values[cell.index % kLanes] : 0;
  }

  // Drops the documents of the current window that cannot match, and the ranges that are left empty. It reads
  // no scores, so it is far cheaper than Bound on each range. Exact if traits().certain. The documents of
  // ranges outside `found.ranges` are left as they are.
  void Narrow(uint32_t window, WindowDocs& found) {
    if ((found.ranges &= window_.mask) != 0) Sift(window, found);
  }

  // What Bound last said of a window.
  const Lanes& window_lanes() const { return window_; }

  // Asks a matcher of frequencies to give BM25 scores instead. False if it cannot.
  virtual bool TakeWeight(float /*weight*/) { return false; }

  // The exact worth of a document of the current range, or kNoMatch.
  float Score(uint32_t doc) { return (range_.mask & LaneBit(doc)) != 0 ? Settle(doc) : kNoMatch; }

  const MatcherTraits& traits() const { return traits_; }

 protected:
  // Sets the values of the lanes that it returns.
  virtual uint64_t Fill(Cell cell, uint64_t among, float floor, float* values) = 0;
  // Narrow, for ranges that Fill let through.
  virtual void Sift(uint32_t window, WindowDocs& found) = 0;
  // Score, for a document that Fill let through. By default Fill was exact.
  virtual float Settle(uint32_t doc) { return range_.values[doc % kLanes]; }

  void SetWeight(float weight) { traits_.weight = weight; }

  // Sift by a function that gives what is left of one range's documents.
  template <typename Select>
  static void SiftEach(WindowDocs& found, Select select) {
    ForEachLane(found.ranges, [&](uint32_t lane) {
      found.docs[lane] = select(lane, found.docs[lane]);
      found.ranges ^= uint64_t{found.docs[lane] == 0} << lane;
    });
  }

  const LaneKernels& kernels;

 private:
  const Lanes& Parent(Cell cell) const {
    return cell.level == Level::kRange ? window_ : zones_[cell.index / kLanes];
  }

  MatcherTraits traits_;
  std::vector<Lanes> zones_;
  Lanes window_;
  Lanes range_;
};

// Null matches nothing.
using MatcherPtr = std::unique_ptr<Matcher>;
using Matchers = std::vector<MatcherPtr>;

}  // namespace nuthatch::searcher
