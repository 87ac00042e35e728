#include "indexer/update/merge_policy.h"

#include <algorithm>
#include <optional>

namespace nuthatch::indexer {
namespace {

// All segments under this size are peers.
constexpr uint64_t kLowestTierBytes = 256 << 10;

struct PlannedSegment {
  MergeRange range;
  uint64_t bytes;
};

// The smallest run of `factor` peers, or of fewer that are over half of `most_bytes` and leave no room for
// the next. Its numbers are places in `planned`.
std::optional<MergeRange> CheapestRun(const std::vector<PlannedSegment>& planned, size_t factor,
                                      uint64_t most_bytes) {
  std::optional<MergeRange> cheapest;
  uint64_t least_bytes = most_bytes;
  for (size_t start = 0; start < planned.size(); ++start) {
    uint64_t total = 0;
    uint64_t largest = 0;
    size_t end = start;
    for (; end < planned.size() && end - start < factor; ++end) {
      const uint64_t bytes = std::max(planned[end].bytes, kLowestTierBytes);
      if (total + bytes >= most_bytes) break;
      total += bytes;
      largest = std::max(largest, bytes);
    }
    const bool is_full = end - start == factor || (end < planned.size() && 2 * total > most_bytes);
    if (!is_full || 3 * largest > 2 * total || total >= least_bytes) continue;
    cheapest = {start, end};
    least_bytes = total;
  }
  return cheapest;
}

}  // namespace

std::vector<MergeRange> PlanMerges(std::span<const SegmentSize> segments, size_t factor,
                                   uint64_t most_bytes) {
  std::vector<PlannedSegment> planned;
  for (size_t i = 0; i < segments.size(); ++i) {
    const double kept = 1 - static_cast<double>(segments[i].dead) / segments[i].documents;
    const auto bytes = static_cast<uint64_t>(segments[i].bytes * kept);
    if (i > 0 && segments[i - 1].joins_batches && segments[i].joins_batches &&
        planned.back().bytes + bytes < most_bytes) {
      planned.back() = {{planned.back().range.begin, i + 1}, planned.back().bytes + bytes};
    } else {
      planned.push_back({{i, i + 1}, bytes});
    }
  }
  // A merge whose result would be merged again is folded into that one.
  while (const std::optional<MergeRange> run = CheapestRun(planned, factor, most_bytes)) {
    const auto first = planned.begin() + run->begin;
    const auto end = planned.begin() + run->end;
    for (auto next = first + 1; next != end; ++next) {
      first->range.end = next->range.end;
      first->bytes += next->bytes;
    }
    planned.erase(first + 1, end);
  }
  std::vector<MergeRange> merges;
  for (const auto& [range, bytes] : planned) {
    const SegmentSize& first = segments[range.begin];
    if (range.end - range.begin > 1 || first.dead > first.documents / 3) merges.push_back(range);
  }
  return merges;
}

}  // namespace nuthatch::indexer
