#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nuthatch::indexer {

struct SegmentSize {
  uint64_t bytes;
  uint32_t documents;
  uint32_t dead;               // Fewer than `documents`.
  bool joins_batches = false;  // It is one of the batches of this run, which become one segment.
};

// Segments [begin, end) of a shard.
struct MergeRange {
  size_t begin;
  size_t end;

  bool operator==(const MergeRange&) const = default;
};

// Chooses the runs of neighbours to rewrite as one segment, in order: `factor` segments of which none is
// over twice the others together, and any segment that is over a third dead. Merging only neighbours keeps
// the order of documents; merging only peers rewrites a document a logarithmic number of times. Runs are cut
// short to stay under `most_bytes`.
std::vector<MergeRange> PlanMerges(std::span<const SegmentSize> segments, size_t factor, uint64_t most_bytes);

}  // namespace nuthatch::indexer
