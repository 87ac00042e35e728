#include "searcher/engine/lists.h"

#include <algorithm>

namespace nuthatch::searcher {
namespace {

class PostingsMatcher final : public Matcher {
 public:
  PostingsMatcher(Postings postings, uint32_t max_doc, const FieldLengths* lengths)
      : Matcher({.max_doc = max_doc, .cost = std::ssize(postings.docs), .valued = lengths != nullptr}),
        postings_(std::move(postings)),
        lengths_(lengths),
        window_starts_(CellCount(max_doc, kZoneShift) * kLanes) {}

 private:
  uint64_t Fill(Cell cell, uint64_t among, float /*floor*/, float* values) override {
    const std::vector<int32_t>& docs = postings_.docs;
    if (cell.level == Level::kWindow) return among & Survey(cell, window_starts_[cell.index], range_starts_, values);
    if (cell.level == Level::kZone) {
      const auto first = std::lower_bound(docs.begin(), docs.end(), static_cast<int32_t>(cell.index << kZoneShift));
      return among & Survey(cell, first - docs.begin(), &window_starts_[cell.index * kLanes], values);
    }
    uint64_t mask = 0;
    for (size_t i = range_starts_[cell.index % kLanes]; i < docs.size() && docs[i] / kLanes == cell.index; ++i) {
      mask |= LaneBit(docs[i]);
      if (lengths_ != nullptr) values[docs[i] % kLanes] = static_cast<float>(postings_.freqs[i]);
    }
    return among & mask;
  }

  // Reads a zone's or a window's postings, which start at `first`, and notes where those of each lane do.
  uint64_t Survey(Cell cell, size_t first, uint32_t* starts, float* values) const {
    const int32_t* docs = postings_.docs.data();
    const int shift = cell.lane_shift();
    size_t end = first;
    while (end < postings_.docs.size() && static_cast<uint32_t>(docs[end] >> shift) / kLanes == cell.index) ++end;
    uint64_t mask = 0;
    for (size_t i = end; i-- > first;) {
      mask |= LaneBit(docs[i] >> shift);
      starts[(docs[i] >> shift) % kLanes] = i;
    }
    if (lengths_ == nullptr) return mask;
    std::fill_n(values, kLanes, 0);
    for (size_t i = first; i < end; ++i) {
      float& value = values[static_cast<uint32_t>(docs[i] >> shift) % kLanes];
      value = std::max(value, lengths_->InverseDrag(docs[i], static_cast<float>(postings_.freqs[i])));
    }
    return mask;
  }

  Postings postings_;
  const FieldLengths* lengths_;
  std::vector<uint32_t> window_starts_;
  uint32_t range_starts_[kLanes] = {};
};

class RangeTableMatcher final : public Matcher {
 public:
  RangeTableMatcher(shard::DataInput table, uint32_t max_doc, const FieldLengths* lengths)
      : Matcher({.max_doc = max_doc, .cost = shard::DataInput(table).ReadInt(), .valued = lengths != nullptr}),
        table_(table.Slice(table.position(), table.remaining())),
        lengths_(lengths),
        grades_offset_(kTableHeaderBytes + CellCount(max_doc, kZoneShift) * sizeof(CellEntry)),
        windows_offset_(grades_offset_ + table_.At(sizeof(uint32_t)).ReadInt()) {}

 private:
  uint64_t Fill(Cell cell, uint64_t among, float /*floor*/, float* values) override {
    if (cell.level == Level::kRange) {
      const auto offset = shard::LoadLittleEndian<uint16_t>(range_offsets_ + 2 * RankIn(window_, cell.index));
      const uint8_t* range = BytesAt(uint64_t{window_.start} + offset);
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
      kernels.read_grades(BytesAt(offset), present, lengths_->drag_per_grade(), values);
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
