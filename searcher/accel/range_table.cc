#include "searcher/accel/range_table.h"

#include <algorithm>
#include <cmath>

#include "searcher/accel/cells.h"
#include "shard/lucene/impacts.h"
#include "shard/lucene/norms.h"

namespace nuthatch::searcher {
namespace {

// A grade is this times the root of the drag, which spends most of a byte's values on the best scores.
constexpr double kGradesPerRoot = 128;

// Where the run of documents that share a cell with docs[begin] ends.
size_t CellEnd(const std::vector<int32_t>& docs, size_t begin, int shift) {
  size_t end = begin + 1;
  while (end < docs.size() && docs[end] >> shift == docs[begin] >> shift) ++end;
  return end;
}

void WriteRange(std::span<const int32_t> docs, const uint32_t* freqs, shard::DataOutput& output) {
  uint32_t any = 0;
  uint64_t lanes = 0;
  for (size_t i = 0; i < docs.size(); ++i) {
    any |= freqs[i] - 1;
    lanes |= LaneBit(docs[i]);
  }
  const int width = std::min<int>(std::bit_width(any), 31);
  if (docs.size() <= kMaxListedLanes) {
    output.WriteByte(docs.size() << kListedLanesShift | width);
    for (const int32_t doc : docs) output.WriteByte(doc % kLanes);
  } else {
    output.WriteByte(width);
    output.WriteLong(lanes);
  }
  uint64_t pending = 0;
  int pending_bits = 0;
  for (size_t i = 0; i < docs.size(); ++i) {
    pending |= uint64_t{freqs[i] - 1} << pending_bits;
    for (pending_bits += width; pending_bits >= 8; pending_bits -= 8, pending >>= 8)
      output.WriteByte(pending);
  }
  if (pending_bits > 0) output.WriteByte(pending);
}

class TableWriter {
 public:
  TableWriter(const Postings& postings, const Grading& grading, uint32_t max_doc)
      : postings_(postings), grading_(grading), zones_(CellCount(max_doc, kZoneShift)) {}

  void Write(shard::DataOutput& output) {
    for (size_t begin = 0; begin < postings_.docs.size();) begin = AddWindow(begin);
    const size_t head = kTableHeaderBytes + (zones_.size() + windows_.size()) * sizeof(CellEntry);
    for (CellEntry& window : windows_) window.start += head + grades_.size();
    output.WriteInt(postings_.docs.size());
    output.WriteInt(windows_.size());
    output.WriteBytes(zones_.data(), zones_.size() * sizeof(CellEntry));
    output.WriteBytes(grades_.data(), grades_.size());
    output.WriteBytes(windows_.data(), windows_.size() * sizeof(CellEntry));
    output.WriteBytes(body_.bytes());
  }

 private:
  // Returns where the next window's postings begin.
  size_t AddWindow(size_t begin) {
    const std::vector<int32_t>& docs = postings_.docs;
    CellEntry& zone = zones_[docs[begin] >> kZoneShift];
    if (zone.children == 0) zone.start = windows_.size();
    zone.children |= LaneBit(docs[begin] >> kWindowShift);

    CellEntry window{.start = static_cast<uint32_t>(body_.position())};
    uint8_t grades[kLanes] = {};
    uint16_t offsets[kLanes];
    size_t count = 0;
    ranges_.Clear();
    for (const size_t end = CellEnd(docs, begin, kWindowShift); begin < end; ++count) {
      const std::span range(&docs[begin], CellEnd(docs, begin, kRangeShift) - begin);
      window.children |= LaneBit(range[0] >> kRangeShift);
      grades[count] = grading_.GradeOf(range, &postings_.freqs[begin]);
      offsets[count] = ranges_.position();
      WriteRange(range, &postings_.freqs[begin], ranges_);
      begin += range.size();
    }
    body_.WriteBytes(grades, count);
    for (size_t i = 0; i < count; ++i) body_.WriteShort(offsets[i] + 3 * count);
    body_.WriteBytes(ranges_.bytes());
    windows_.push_back(window);
    grades_.push_back(*std::min_element(grades, grades + count));
    return begin;
  }

  const Postings& postings_;
  const Grading& grading_;
  std::vector<CellEntry> zones_;
  std::vector<CellEntry> windows_;
  std::vector<uint8_t> grades_;
  shard::BufferOutput body_;
  shard::BufferOutput ranges_;
};

}  // namespace

Grading::Grading(const shard::FieldTerms& field, std::span<const uint8_t> norms)
    : reference_(Drag::Of(1.2, 0.75, static_cast<double>(field.sum_total_term_freq()) / field.doc_count())),
      norms_(norms) {}

uint8_t Grading::GradeOf(std::span<const int32_t> docs, const uint32_t* freqs) const {
  double least = INFINITY;
  for (size_t i = 0; i < docs.size(); ++i) {
    const uint32_t length = shard::NormToLength(norms_.empty() ? shard::kOmittedNorm : norms_[docs[i]]);
    least = std::min(least, length == 0 ? 0 : (reference_.fixed + reference_.per_token * length) / freqs[i]);
  }
  return static_cast<uint8_t>(std::min(255.0, kGradesPerRoot * std::sqrt(least)));
}

// The ratio of two drags of one document is monotonic in its length, so it is least for a length of 1 or
// for an endless one.
float Grading::DragPerGrade(const Drag& drag) const {
  const double shortest = (drag.fixed + drag.per_token) / (reference_.fixed + reference_.per_token);
  const double longest = drag.per_token / reference_.per_token;
  return static_cast<float>(std::min(shortest, longest) / (kGradesPerRoot * kGradesPerRoot));
}

void WriteRangeTable(const Postings& postings, const Grading& grading, uint32_t max_doc,
                     shard::DataOutput& output) {
  TableWriter(postings, grading, max_doc).Write(output);
}

}  // namespace nuthatch::searcher
