#pragma once

// A list of postings laid out by cell (cells.h), so that any range is two steps away, with a grade for
// each window and range that bounds its scores. Cells without postings take no room.
//
//   table:  int documents, int windows; for each zone a CellEntry; for each window its grade; for each
//           window a CellEntry; the windows
//   window: for each range its grade; for each range a short offset from the window's start; the ranges
//   range:  byte (count << 5 | width); `count` bytes of lanes, or for 0 a long with their bits; then each
//           frequency less 1 in `width` bits, lowest bit first

#include <cstdint>
#include <span>

#include "searcher/accel/postings.h"
#include "shard/lucene/data_output.h"

namespace nuthatch::searcher {

struct [[gnu::packed]] CellEntry {
  uint64_t children = 0;
  uint32_t start = 0;  // A zone's first window by number; a window's offset from the table's start.
};

inline constexpr size_t kTableHeaderBytes = 8;
inline constexpr int kListedLanesShift = 5;
inline constexpr uint32_t kMaxListedLanes = 7;
// Readers load this much from where a range or a run of grades starts, so files end with as much padding.
inline constexpr size_t kTableSlack = 1 + 8 + 31 * 8 + 8;

// BM25 scores a document weight / (1 + drag), where drag = (fixed + per_token * length) / frequency.
struct Drag {
  double fixed = 0;
  double per_token = 0;

  static Drag Of(double k1, double b, double average_length) {
    return {k1 * (1 - b), k1 * b / average_length};
  }
};

// A cell's grade stands for the (frequency, norm) pair with its least drag under default settings and the
// segment's own average length. It is no score: it bounds the drag under any settings and statistics.
class Grading {
 public:
  // `norms` is empty if the field has none.
  Grading(const shard::FieldTerms& field, std::span<const uint8_t> norms);

  uint8_t GradeOf(std::span<const int32_t> docs, const uint32_t* freqs) const;

  // No document in a cell of grade g has less drag than g * g * DragPerGrade(drag).
  float DragPerGrade(const Drag& drag) const;

 private:
  Drag reference_;
  std::span<const uint8_t> norms_;
};

void WriteRangeTable(const Postings& postings, const Grading& grading, uint32_t max_doc,
                     shard::DataOutput& output);

}  // namespace nuthatch::searcher
