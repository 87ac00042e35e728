#include "searcher/engine/boolean.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace nuthatch::searcher {
namespace {

// Narrow for something that matches where any of `parts` does.
void NarrowToAny(const Matchers& parts, uint32_t window, WindowDocs& found) {
  WindowDocs any{.docs = {}};
  for (const MatcherPtr& part : parts) {
    if ((part->window_lanes().mask & found.ranges) == 0) continue;
    WindowDocs own = found;
    part->Narrow(window, own);
    any.ranges |= own.ranges;
    ForEachLane(own.ranges, [&](uint32_t lane) { any.docs[lane] |= own.docs[lane]; });
  }
  found.ranges = any.ranges;
  ForEachLane(any.ranges, [&](uint32_t lane) { found.docs[lane] = any.docs[lane]; });
}

// Adds up its clauses one by one, and after each drops the lanes that the ceilings of the rest cannot lift
// to the floor. So the rare words of a query decide whether the common ones are read at all.
class BooleanMatcher final : public Matcher {
 public:
  BooleanMatcher(const MatcherTraits& traits, Clauses clauses)
      : Matcher(traits), clauses_(std::move(clauses)) {}

 private:
  // The sum under way in one cell.
  struct Tally {
    Cell cell;
    uint64_t alive;
    float* values;
    double spare = 0;   // What the ceilings of all clauses exceed the floor by.
    double needed = 0;  // The floor less the ceilings of the clauses to come.
    bool started = false;
  };

  uint64_t Fill(Cell cell, uint64_t among, float floor, float* values) override {
    if (cell.level == Level::kRange && (narrowed_.ranges & LaneBit(cell.index)) != 0) {
      among &= narrowed_.docs[cell.index % kLanes];
    }
    Tally tally{cell, among, values};
    if (floor > 0) {
      tally.spare = -floor;
      for (const MatcherPtr& clause : clauses_.required) tally.spare += clause->Ceiling(cell);
      for (const MatcherPtr& clause : clauses_.optional) tally.spare += clause->Ceiling(cell);
    } else {
      tally.spare = INFINITY;
    }
    tally.needed = -tally.spare;

    for (const MatcherPtr& clause : clauses_.required) {
      const uint64_t matched = Add(*clause, tally);
      if ((tally.alive &= matched) == 0) return 0;
    }
    uint64_t any_optional = 0;
    for (const MatcherPtr& clause : clauses_.optional) {
      any_optional |= Add(*clause, tally);
      if (tally.alive == 0) return 0;
    }
    if (clauses_.needs_optional) tally.alive &= any_optional;
    if (!tally.started && traits().valued) std::fill_n(values, kLanes, 0);

    for (const MatcherPtr& clause : clauses_.excluded) {
      const uint64_t matched = clause->Bound(cell, tally.alive, 0).mask;
      if (cell.level == Level::kRange && clause->traits().certain) tally.alive &= ~matched;
    }
    if (cell.level == Level::kWindow) tally.alive &= ~NarrowByVitalClauses(cell.index, tally, floor);
    return tally.alive;
  }

  // A clause is vital to a range that cannot match, or reach the floor, without it. Where two are, most
  // ranges have no document with both, which their bits show before anything is scored. Returns those ranges.
  uint64_t NarrowByVitalClauses(uint32_t window, const Tally& tally, float floor) {
    uint64_t once = clauses_.required.empty() ? 0 : tally.alive;
    uint64_t twice = clauses_.required.size() < 2 ? 0 : tally.alive;
    // Taking a clause back out of a sum far above the floor would leave only rounding.
    const bool weighs_optional = floor > 0 && tally.started && tally.spare < 100 * floor;
    vital_.clear();
    for (size_t i = 0; i < clauses_.optional.size() && weighs_optional; ++i) {
      const Lanes& lanes = clauses_.optional[i]->window_lanes();
      const uint64_t candidates = clauses_.optional[i]->traits().valued ? lanes.mask & tally.alive : 0;
      vital_.push_back(candidates == 0 ? 0 : candidates & kernels.short_without(lanes, floor, tally.values));
      twice |= once & vital_.back();
      once |= vital_.back();
    }
    narrowed_.ranges = twice;
    if (twice == 0) return 0;
    narrowed_.docs.fill(UINT64_MAX);
    for (const MatcherPtr& clause : clauses_.required) clause->Narrow(window, narrowed_);
    for (size_t i = 0; i < vital_.size(); ++i) {
      const uint64_t untouched = narrowed_.ranges & ~vital_[i];
      narrowed_.ranges &= vital_[i];
      clauses_.optional[i]->Narrow(window, narrowed_);
      narrowed_.ranges |= untouched;
    }
    return twice & ~narrowed_.ranges;
  }

  void Sift(uint32_t window, WindowDocs& found) override {
    if (clauses_.required.size() == 1) clauses_.required[0]->Narrow(window, found);
    if (clauses_.required.size() > 1) {
      SiftEach(found, [&](uint32_t lane, uint64_t docs) { return docs & narrowed_.docs[lane]; });
    }
    if (clauses_.needs_optional) NarrowToAny(clauses_.optional, window, found);
    for (const MatcherPtr& clause : clauses_.excluded) {
      if (!clause->traits().certain) continue;
      WindowDocs barred = found;
      clause->Narrow(window, barred);
      SiftEach(found, [&](uint32_t lane, uint64_t docs) {
        return (barred.ranges & LaneBit(lane)) != 0 ? docs & ~barred.docs[lane] : docs;
      });
    }
  }

  // Returns the lanes that the clause may match.
  uint64_t Add(Matcher& clause, Tally& tally) const {
    const float ceiling = clause.Ceiling(tally.cell);
    const Lanes& lanes = clause.Bound(tally.cell, tally.alive, static_cast<float>(ceiling - tally.spare));
    if (ceiling == 0 && (lanes.mask == 0 || !clause.traits().valued)) return lanes.mask;
    tally.needed += ceiling;
    const auto fold = std::exchange(tally.started, true) ? kernels.add : kernels.assign;
    tally.alive &= fold(lanes, static_cast<float>(tally.needed), tally.values);
    return lanes.mask;
  }

  // Floats add up in a double without loss, so the order of the clauses does not show.
  float Settle(uint32_t doc) override {
    double sum = 0;
    for (const MatcherPtr& clause : clauses_.required) {
      const float score = clause->Score(doc);
      if (score == kNoMatch) return kNoMatch;
      sum += score;
    }
    for (const MatcherPtr& clause : clauses_.excluded) {
      if (clause->Score(doc) != kNoMatch) return kNoMatch;
    }
    bool matches = !clauses_.needs_optional;
    for (const MatcherPtr& clause : clauses_.optional) {
      const float score = clause->Score(doc);
      if (score == kNoMatch) continue;
      sum += score;
      matches = true;
    }
    return matches ? static_cast<float>(sum) : kNoMatch;
  }

  Clauses clauses_;
  std::vector<uint64_t> vital_;  // For each optional clause, the ranges to which it is vital.
  WindowDocs narrowed_;          // What is left of the current window's ranges that have two vital clauses.
};

class BestOfMatcher final : public Matcher {
 public:
  BestOfMatcher(const MatcherTraits& traits, Matchers choices, float share)
      : Matcher(traits), choices_(std::move(choices)), share_(share) {}

 private:
  uint64_t Fill(Cell cell, uint64_t among, float /*floor*/, float* values) override {
    uint64_t mask = 0;
    float best[kLanes];
    for (const MatcherPtr& choice : choices_) {
      const Lanes& lanes = choice->Bound(cell, among, 0);
      if (lanes.mask == 0) continue;
      if (mask == 0) {
        kernels.assign(lanes, 0, values);
        std::copy_n(values, kLanes, best);
      } else {
        kernels.blend(lanes, share_, best, values);
      }
      mask |= lanes.mask;
    }
    return mask;
  }

  void Sift(uint32_t window, WindowDocs& found) override { NarrowToAny(choices_, window, found); }

  float Settle(uint32_t doc) override {
    float best = kNoMatch;
    double sum = 0;
    for (const MatcherPtr& choice : choices_) {
      const float score = choice->Score(doc);
      best = std::max(best, score);
      sum += std::max(score, 0.0F);
    }
    return best == kNoMatch ? kNoMatch : static_cast<float>(best + (sum - best) * share_);
  }

  Matchers choices_;
  float share_;
};

// The traits of something that matches where any of `parts` does, added to `sum`.
MatcherTraits UniteTraits(const Matchers& parts, MatcherTraits sum = {.valued = false}) {
  for (const MatcherPtr& part : parts) {
    const MatcherTraits& traits = part->traits();
    sum = {traits.max_doc, sum.cost + traits.cost, sum.weight + traits.weight, sum.valued || traits.valued,
           sum.certain && traits.certain};
  }
  return sum;
}

}  // namespace

MatcherPtr MatchBoolean(Clauses clauses) {
  auto& [required, optional, excluded, needs_optional] = clauses;
  if (std::erase(required, nullptr) != 0) return nullptr;
  std::erase(optional, nullptr);
  std::erase(excluded, nullptr);
  needs_optional |= required.empty();
  if (needs_optional && optional.empty()) return nullptr;
  if (!needs_optional) std::erase_if(optional, [](const MatcherPtr& each) { return !each->traits().valued; });
  if (required.size() + optional.size() == 1 && excluded.empty()) {
    return std::move(required.empty() ? optional[0] : required[0]);
  }

  std::sort(required.begin(), required.end(),
            [](const MatcherPtr& a, const MatcherPtr& b) { return a->traits().cost < b->traits().cost; });
  std::sort(optional.begin(), optional.end(),
            [](const MatcherPtr& a, const MatcherPtr& b) { return a->traits().weight > b->traits().weight; });
  MatcherTraits traits = UniteTraits(required, UniteTraits(optional));
  traits.certain &= UniteTraits(excluded).certain;
  if (!required.empty()) traits.cost = required[0]->traits().cost;
  return std::make_unique<BooleanMatcher>(traits, std::move(clauses));
}

MatcherPtr MatchBestOf(Matchers choices, float share) {
  std::erase(choices, nullptr);
  const MatcherTraits traits = UniteTraits(choices);
  if (choices.size() < 2 || !traits.valued) return MatchBoolean({.optional = std::move(choices)});
  return std::make_unique<BestOfMatcher>(traits, std::move(choices), share);
}

}  // namespace nuthatch::searcher
