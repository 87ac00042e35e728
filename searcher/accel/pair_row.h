#pragma once

// A term's row lists the documents in which it stands next to itself or to a commoner term. It is complete:
// a pair that it lacks does not occur.
//
//   row:    int buckets; for each a short, its first key; for each an int, its end from the first bucket
//   bucket: for each pair: vint key gap, vlong (length << 1 | is a range table), the list
//   list:   a range table, or for each document vint (gap << 1 | frequency is 1) and any other frequency

#include <cstdint>
#include <vector>

#include "searcher/accel/range_table.h"

namespace nuthatch::searcher {

inline constexpr uint32_t kMaxPairedTerms = 1 << 15;

// Where the other term stands.
enum class Side : uint8_t { kAfter, kBefore };

constexpr uint32_t PairKey(uint64_t other_rank, Side side) {
  return 2 * other_rank + static_cast<uint32_t>(side);
}

struct PairList {
  bool is_table = false;
  shard::DataInput input;  // Ends with the list, unless that is a table.
};

// A pair that does not occur gives an empty list.
PairList FindPair(shard::DataInput row, uint32_t key);

// Precondition: the list is no table.
Postings ReadPairList(shard::DataInput input, uint32_t max_doc);

class PairRowWriter {
 public:
  PairRowWriter(const Grading& grading, uint32_t max_doc, uint32_t min_table_docs)
      : grading_(grading), max_doc_(max_doc), min_table_docs_(min_table_docs) {}

  // Keys ascend within a row.
  void Add(uint32_t key, const Postings& postings);

  // Writes the row and starts another.
  void Finish(shard::DataOutput& output);

 private:
  const Grading& grading_;
  uint32_t max_doc_;
  uint32_t min_table_docs_;
  uint32_t previous_key_ = 0;
  std::vector<uint16_t> bucket_keys_;
  std::vector<uint32_t> bucket_starts_;
  shard::BufferOutput buckets_;
  shard::BufferOutput list_;
};

}  // namespace nuthatch::searcher
