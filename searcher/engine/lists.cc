#include "searcher/engine/lists.h"

#include <algorithm>
#include <numeric>

namespace nuthatch::searcher {
namespace {

class PostingsMatcher final : public Matcher {
 public:
  PostingsMatcher(Postings postings, uint32_t max_doc, const FieldLengths* lengths)
      : Matcher({.max_doc = max_doc, .cost = std::ssize(postings.docs), .valued = lengths != nullptr}),
        postings_(std::move(postings)),
        window_starts_(CellCount(max_doc, kZoneShift) * kLanes + 1) {
    const std::vector<int32_t>& docs = postings_.docs;
    for (const int32_t doc : docs) ++window_starts_[(doc >> kWindowShift) + 1];
    std::partial_sum(window_starts_.begin(), window_starts_.end(), window_starts_.begin());
    if (lengths == nullptr) return;
    worths_.resize(docs.size());
    for (size_t i = 0; i < docs.size(); ++i) {
      worths_[i] = lengths->InverseDrag(docs[i], static_cast<float>(postings_.freqs[i]));
    }
  }

  bool TakeWeight(float weight) override {
    SetWeight(weight);
    for (float& worth : worths_) worth = Bm25Score(weight, worth);
    return is_scored_ = true;
  }

 private:
  uint64_t Fill(Cell cell, uint64_t among, float /*floor*/, float* values) override {
    const std::vector<int32_t>& docs = postings_.docs;
    uint64_t mask = 0;
    if (cell.level == Level::kRange) {
      mask = range_docs_[cell.index % kLanes];
      if (worths_.empty()) return among & mask;
      size_t i = range_starts_[cell.index % kLanes];
      ForEachLane(mask, [&](uint32_t lane) {
        values[lane] = is_scored_ ? worths_[i] : static_cast<float>(postings_.freqs[i]);
        ++i;
      });
      return among & mask;
    }
    const bool is_zone = cell.level == Level::kZone;
    const size_t windows = is_zone ? kLanes : 1;
    const size_t first = window_starts_[cell.index * windows];
    const size_t end = window_starts_[(cell.index + 1) * windows];
    const int shift = cell.lane_shift();
    if (!worths_.empty()) std::fill_n(values, kLanes, 0);
    for (size_t i = end; i-- > first;) {
      const uint32_t lane = static_cast<uint32_t>(docs[i] >> shift) % kLanes;
      if (!worths_.empty()) values[lane] = std::max(values[lane], worths_[i]);
      if (!is_zone) {
        range_starts_[lane] = i;
        range_docs_[lane] = (range_docs_[lane] & -(mask >> lane & 1)) | LaneBit(docs[i]);
      }
      mask |= LaneBit(lane);
    }
    return among & mask;
  }

  void Sift(uint32_t /*window*/, WindowDocs& found) override {
    SiftEach(found, [&](uint32_t lane, uint64_t docs) { return docs & range_docs_[lane]; });
  }

  Postings postings_;
  std::vector<float> worths_;  // Of each posting: 1 / drag, or its score.
  bool is_scored_ = false;
  std::vector<uint32_t> window_starts_;
  // For the ranges of the current window.
  uint32_t range_starts_[kLanes] = {};
  uint64_t range_docs_[kLanes] = {};
};

class RangeTableMatcher final : public Matcher {
 public:
  RangeTableMatcher(shard::DataInput table, uint32_t max_doc, const FieldLengths* lengths)
      : Matcher(
            {.max_doc = max_doc, .cost = shard::DataInput(table).ReadInt(), .valued = lengths != nullptr}),
        table_(table.Slice(table.position(), table.remaining())),
        lengths_(lengths),
        grades_offset_(kTableHeaderBytes + CellCount(max_doc, kZoneShift) * sizeof(CellEntry)),
        windows_offset_(grades_offset_ + table_.At(sizeof(uint32_t)).ReadInt()) {}

  bool TakeWeight(float weight) override {
    if (weight > 0) SetWeight(weight);
    return weight > 0;
  }

 private:
  void Sift(uint32_t /*window*/, WindowDocs& found) override {
    found.ranges =
        kernels.sift_ranges(BytesAt(window_.start), window_.children,
                            table_.size() - kTableSlack - window_.start, found.ranges, found.docs.data());
  }

  uint64_t Fill(Cell cell, uint64_t among, float /*floor*/, float* values) override {
    if (cell.level == Level::kRange) {
      const auto offset = shard::LoadLittleEndian<uint16_t>(range_offsets_ + 2 * RankIn(window_, cell.index));
      const uint8_t* range = BytesAt(uint64_t{window_.start} + offset);
      if (traits().weight > 0) {
        return kernels.score_range(range, among, lengths_->NormsFrom(cell.index * kLanes),
                                   lengths_->inverse_norms(), traits().weight, values);
      }
      return kernels.read_range(range, among, lengths_ != nullptr ? values : nullptr);
    }
    if (cell.level == Level::kZone) {
      const CellEntry zone = EntryAt(kTableHeaderBytes, cell.index);
      return ReadGrades(grades_offset_ + zone.start, zone.children, among, values);
    }
    const CellEntry zone = EntryAt(kTableHeaderBytes, cell.index / kLanes);
    window_ = EntryAt(windows_offset_, uint64_t{zone.start} + RankIn(zone, cell.index));
    range_offsets_ = BytesAt(window_.start) + kernels.count(window_.children);
    return ReadGrades(window_.start, window_.children, among, values);
  }

  uint64_t ReadGrades(uint64_t offset, uint64_t present, uint64_t among, float* values) const {
    if (lengths_ != nullptr && (present & among) != 0) {
      kernels.read_grades(BytesAt(offset), present, lengths_->drag_per_grade(), traits().weight, values);
    }
    return present & among;
  }

  uint32_t RankIn(const CellEntry& parent, uint32_t child) const {
    return kernels.count(parent.children & (LaneBit(child) - 1));
  }

  const uint8_t* BytesAt(uint64_t offset) const { return table_.At(offset).Take(kTableSlack); }

  CellEntry EntryAt(uint64_t offset, uint64_t index) const {
    return shard::LoadLittleEndian<CellEntry>(BytesAt(offset + index * sizeof(CellEntry)));
  }

  shard::DataInput table_;
  const FieldLengths* lengths_;
  uint64_t grades_offset_;
  uint64_t windows_offset_;
  CellEntry window_;
  const uint8_t* range_offsets_ = nullptr;
};

}  // namespace

MatcherPtr MatchPostings(Postings postings, uint32_t max_doc, const FieldLengths* lengths) {
  if (postings.docs.empty()) return nullptr;
  return std::make_unique<PostingsMatcher>(std::move(postings), max_doc, lengths);
}

MatcherPtr MatchRangeTable(const shard::DataInput& table, uint32_t max_doc, const FieldLengths* lengths) {
  return std::make_unique<RangeTableMatcher>(table, max_doc, lengths);
}

}  // namespace nuthatch::searcher
