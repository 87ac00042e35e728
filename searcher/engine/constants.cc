#include "searcher/engine/constants.h"

#include <algorithm>
#include <array>

#include "shard/lucene/doc_values.h"

namespace nuthatch::searcher {
namespace {

// `select(cell, among)` gives the lanes that may match, and for a range those that do.
template <typename Select>
class ConstantMatcher final : public Matcher {
 public:
  ConstantMatcher(uint32_t max_doc, int64_t cost, float score, Select select)
      : Matcher({.max_doc = max_doc, .cost = cost, .weight = score, .valued = score > 0}),
        select_(std::move(select)) {}

 private:
  uint64_t Fill(Cell cell, uint64_t among, float /*floor*/, float* values) override {
    if (values[0] != traits().weight) std::fill_n(values, kLanes, traits().weight);
    return select_(cell, among);
  }

  void Sift(uint32_t window, WindowDocs& found) override {
    SiftEach(found, [&](uint32_t lane, uint64_t docs) {
      const uint32_t range = window * kLanes + lane;
      return select_({Level::kRange, range}, docs & ExistingLanes(traits().max_doc, range));
    });
  }

  Select select_;
};

template <typename Select>
MatcherPtr MatchConstant(uint32_t max_doc, int64_t cost, float score, Select select) {
  return std::make_unique<ConstantMatcher<Select>>(max_doc, cost, score, std::move(select));
}

// A bit for each word that is not 0.
std::vector<uint64_t> OccupiedWords(const std::vector<uint64_t>& words) {
  std::vector<uint64_t> bits(CellCount(words.size(), kRangeShift));
  for (size_t i = 0; i < words.size(); ++i) bits[i / kLanes] |= words[i] != 0 ? LaneBit(i) : 0;
  return bits;
}

}  // namespace

MatcherPtr MatchAll(uint32_t max_doc, float score) {
  return MatchConstant(max_doc, max_doc, score, [](Cell /*cell*/, uint64_t among) { return among; });
}

MatcherPtr MatchDocSet(std::vector<uint64_t> docs, uint32_t max_doc, float score) {
  int64_t count = 0;
  const auto count_lanes = ChooseLaneKernels().count;
  for (const uint64_t word : docs) count += count_lanes(word);
  if (count == 0) return nullptr;
  std::vector<uint64_t> windows = OccupiedWords(docs);
  std::array<std::vector<uint64_t>, 3> levels{OccupiedWords(windows), std::move(windows), std::move(docs)};
  return MatchConstant(max_doc, count, score, [levels = std::move(levels)](Cell cell, uint64_t among) {
    return among & levels[static_cast<size_t>(cell.level)][cell.index];
  });
}

MatcherPtr MatchValueRange(const shard::NumericColumn* column, const RangePlan& range, uint32_t max_doc,
                           float score) {
  if (column == nullptr) return nullptr;
  const auto select = [column, min = range.min, max = range.max](Cell cell, uint64_t among) {
    if (cell.level != Level::kRange) return among;
    uint64_t mask = 0;
    ForEachLane(among, [&](uint32_t lane) {
      const auto [begin, end] = column->ValuesOf(cell.index * kLanes + lane);
      for (uint64_t i = begin; i < end; ++i) {
        const int64_t value = column->ValueAt(i);
        mask |= min <= value && value <= max ? LaneBit(lane) : 0;
      }
    });
    return mask;
  };
  // It pays for each document, so it claims a cost that puts it after every other clause.
  return MatchConstant(max_doc, int64_t{max_doc} << 8, score, select);
}

}  // namespace nuthatch::searcher
