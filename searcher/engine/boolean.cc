#include "searcher/engine/boolean.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace nuthatch::searcher {
namespace {

// Adds up its clauses one by one, and after each drops the lanes that the ceilings of the rest cannot lift
// to the floor. So the rare words of a query decide whether the common ones are read at all.
class BooleanMatcher final : public Matcher {
 public:
  BooleanMatcher(const MatcherTraits& traits, Clauses clauses)
      : Matcher(traits), clauses_(std::move(clauses)), matched_by_(clauses_.minimum_optional) {}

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
    std::fill(matched_by_.begin(), matched_by_.end(), 0);
    for (const MatcherPtr& clause : clauses_.optional) {
      uint64_t carry = Add(*clause, tally);
      if (tally.alive == 0) return 0;
      for (uint64_t& lanes : matched_by_) carry &= std::exchange(lanes, lanes | carry);
    }
    if (!matched_by_.empty()) tally.alive &= matched_by_.back();
    if (!tally.started && traits().valued) std::fill_n(values, kLanes, 0);

    for (const MatcherPtr& clause : clauses_.excluded) {
      const uint64_t matched = clause->Bound(cell, tally.alive, 0).mask;
      if (cell.level == Level::kRange && clause->traits().certain) tally.alive &= ~matched;
    }
    return tally.alive;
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
    size_t matches = 0;
    for (const MatcherPtr& clause : clauses_.optional) {
      const float score = clause->Score(doc);
      if (score == kNoMatch) continue;
      sum += score;
      ++matches;
    }
    return matches < clauses_.minimum_optional ? kNoMatch : static_cast<float>(sum);
  }

  Clauses clauses_;
  std::vector<uint64_t> matched_by_;  // Entry n: the lanes that more than n optional clauses match.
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
  auto& [required, optional, excluded, minimum_optional] = clauses;
  if (std::erase(required, nullptr) != 0) return nullptr;
  std::erase(optional, nullptr);
  std::erase(excluded, nullptr);
  if (required.empty()) minimum_optional = std::max<size_t>(minimum_optional, 1);
  if (optional.size() < minimum_optional) return nullptr;
  if (minimum_optional == 0) std::erase_if(optional, [](const MatcherPtr& each) { return !each->traits().valued; });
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
