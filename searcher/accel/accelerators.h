#pragma once

// The side file SEGMENT.accel, inside Lucene's header and footer:
//
//   range tables (range_table.h), block entries (postings.h) and pair rows (pair_row.h), in any order;
//   padding; a TermEntry for each term that has any of them, by key; long number of those entries

#include <cstdint>
#include <optional>
#include <span>

#include "searcher/accel/pair_row.h"

namespace nuthatch::shard {
class SegmentReader;
}

namespace nuthatch::searcher {

inline constexpr shard::FileFormat kAcceleratorsFormat{"accel", "NuthatchAccelerators", 1};

// Offsets are the file's, and 0 for what the term lacks.
struct TermEntry {
  uint64_t key = 0;  // The term's docs_offset.
  uint64_t table = 0;
  uint64_t blocks = 0;
  uint64_t pair_row = 0;
  uint64_t rank = 0;  // Among the terms of its field that have pair rows, commonest first.
};

// Reads one segment's accelerators in place. Without the file it finds nothing. Thread-safe.
class Accelerators {
 public:
  explicit Accelerators(const shard::SegmentReader& segment);

  // All zeros for a term without accelerators.
  TermEntry Find(const shard::TermInfo& term) const;

  // Precondition: the entry has a table.
  shard::DataInput Table(const TermEntry& entry) const { return file_.At(entry.table); }

  // Empty if they are not stored.
  std::span<const BlockEntry> Blocks(const TermEntry& entry, const shard::TermInfo& term) const;

  // The documents in which `second` directly follows `first`, two terms of one field. Empty if not known.
  std::optional<PairList> Pair(const TermEntry& first, const TermEntry& second) const;

 private:
  template <typename T>
  std::span<const T> ArrayAt(uint64_t offset, uint64_t count) const;

  shard::DataInput file_;
  std::span<const TermEntry> entries_;
};

}  // namespace nuthatch::searcher
