#include "searcher/engine/traversal.h"

#include <algorithm>

namespace nuthatch::searcher {
namespace {

// Bounds are summed in floats and scores in doubles, so a bound may fall short by this factor.
constexpr float kBoundMargin = 0.9999F;

// The lanes of a cell that hold documents; for a range, live ones.
uint64_t UsableLanes(const shard::LiveDocs& findable, Cell cell) {
  const std::span<const uint64_t> live = findable.words();
  const uint64_t existing = ExistingLanes(CellCount(findable.max_doc(), cell.lane_shift()), cell.index);
  return cell.level == Level::kRange && !live.empty() ? existing & live[cell.index] : existing;
}

class BestFirstSearch {
 public:
  BestFirstSearch(Matcher& matcher, const shard::LiveDocs& findable, DeadlineWatch& deadline,
                  SegmentHits& hits)
      : matcher_(matcher), findable_(findable), deadline_(deadline), hits_(hits) {}

  int64_t Run() {
    std::vector<Zone> zones;
    for (uint32_t index = 0; index < CellCount(findable_.max_doc(), kZoneShift); ++index) {
      const Cell cell{Level::kZone, index};
      const Lanes& lanes = matcher_.Bound(cell, UsableLanes(findable_, cell), 0);
      if (Zone zone{&lanes, index, lanes.mask}; Advance(zone)) zones.push_back(zone);
    }
    std::make_heap(zones.begin(), zones.end());
    while (!zones.empty() && !(zones.front().ceiling < Floor())) {
      std::pop_heap(zones.begin(), zones.end());
      SearchWindow(zones.back().index * kLanes + zones.back().best);
      if (Advance(zones.back())) {
        std::push_heap(zones.begin(), zones.end());
      } else {
        zones.pop_back();
      }
    }
    return matches_;
  }

 private:
  struct Zone {
    const Lanes* lanes;
    uint32_t index;
    uint64_t left;  // Windows after the best.
    uint32_t best = 0;
    float ceiling = 0;

    bool operator<(const Zone& other) const { return ceiling < other.ceiling; }
  };

  bool Advance(Zone& zone) const {
    if (zone.left == 0) return false;
    zone.best = kernels_.greatest(zone.lanes->values, zone.left);
    zone.ceiling = zone.lanes->values[zone.best];
    zone.left &= ~LaneBit(zone.best);
    return true;
  }

  float Floor() const { return hits_.floor() * kBoundMargin; }

  // Calls visit(child, ceiling) for the children that reach the floor as it rises. Taking the best first
  // raises it soonest, and pays where visits are costly.
  template <typename Visit>
  void Descend(Cell cell, bool best_first, Visit visit) {
    deadline_.Spend(kLanes);
    const Lanes& lanes = matcher_.Bound(cell, UsableLanes(findable_, cell), Floor());
    if (lanes.mask == 0) return;
    for (uint64_t left = lanes.mask & kernels_.at_least(lanes.values, Floor()); left != 0;) {
      const uint32_t lane = best_first ? kernels_.greatest(lanes.values, left) : std::countr_zero(left);
      left &= ~LaneBit(lane);
      if (lanes.values[lane] >= Floor()) {
        visit(cell.index * kLanes + lane, lanes.values[lane]);
      } else if (best_first) {
        return;
      }
    }
  }

  void SearchWindow(uint32_t window) {
    Descend({Level::kWindow, window}, true, [&](uint32_t range, float /*ceiling*/) { SearchRange(range); });
  }

  void SearchRange(uint32_t range) {
    Descend({Level::kRange, range}, !matcher_.traits().certain, [&](uint32_t doc, float ceiling) {
      if (!hits_.MayWin(doc, ceiling / kBoundMargin)) return;
      const float score = matcher_.Score(doc);
      if (score == kNoMatch) return;
      ++matches_;
      hits_.Add(doc, score);
    });
  }

  Matcher& matcher_;
  const shard::LiveDocs& findable_;
  DeadlineWatch& deadline_;
  SegmentHits& hits_;
  const LaneKernels& kernels_ = ChooseLaneKernels();
  int64_t matches_ = 0;
};

}  // namespace

int64_t CollectBest(Matcher& matcher, const shard::LiveDocs& findable, DeadlineWatch& deadline,
                    SegmentHits& hits) {
  return BestFirstSearch(matcher, findable, deadline, hits).Run();
}

int64_t CountMatches(Matcher& matcher, const shard::LiveDocs& findable, DeadlineWatch& deadline,
                     int64_t limit, const std::function<void(uint32_t doc)>& visit) {
  const LaneKernels& kernels = ChooseLaneKernels();
  const bool all_usable = findable.deleted_count() == 0;
  int64_t count = 0;
  const auto lanes_of = [&](Cell cell) {
    deadline.Spend(kLanes * kLanes);
    return count > limit ? 0 : matcher.Bound(cell, UsableLanes(findable, cell), 0).mask;
  };
  const auto confirm = [&](uint32_t range, uint64_t& docs) {
    docs = matcher.Bound({Level::kRange, range}, docs, 0).mask;
    ForEachLane(docs, [&](uint32_t lane) {
      if (matcher.Score(range * kLanes + lane) == kNoMatch) docs &= ~LaneBit(lane);
    });
  };
  const auto count_window = [&](uint32_t window) {
    WindowDocs found;
    found.ranges = lanes_of({Level::kWindow, window});
    if (found.ranges == 0) return;
    const uint32_t first = window * kLanes;
    const auto each_range = [&](auto use) {
      ForEachLane(found.ranges, [&](uint32_t lane) { use(first + lane, found.docs[lane]); });
    };
    found.docs.fill(UINT64_MAX);
    matcher.Narrow(window, found);
    if (!all_usable)
      each_range(
          [&](uint32_t range, uint64_t& docs) { docs &= UsableLanes(findable, {Level::kRange, range}); });
    if (!matcher.traits().certain) each_range(confirm);
    count += kernels.count_all(found.docs.data(), found.ranges);
    if (!visit) return;
    each_range([&](uint32_t range, uint64_t docs) {
      ForEachLane(docs, [&](uint32_t lane) { visit(range * kLanes + lane); });
    });
  };
  for (uint32_t zone = 0; zone < CellCount(findable.max_doc(), kZoneShift); ++zone) {
    ForEachLane(lanes_of({Level::kZone, zone}), [&](uint32_t lane) { count_window(zone * kLanes + lane); });
  }
  return count;
}

float ScoreOne(Matcher* matcher, uint32_t doc) {
  if (matcher == nullptr) return kNoMatch;
  matcher->Bound({Level::kZone, doc >> kZoneShift}, LaneBit(doc >> kWindowShift), 0);
  matcher->Bound({Level::kWindow, doc >> kWindowShift}, LaneBit(doc >> kRangeShift), 0);
  matcher->Bound({Level::kRange, doc >> kRangeShift}, LaneBit(doc), 0);
  return matcher->Score(doc);
}

}  // namespace nuthatch::searcher
