#include "indexer/update/merge_policy.h"

#include <algorithm>
#include <optional>

namespace nuthatch::indexer {
namespace {

// All segments under this size are peers.
constexpr uint64_t kLowestTierBytes = 256 << 10;
constexpr uint64_t kMaxMergedBytes = uint64_t{4} << 30;

struct PlannedSegment {
  MergeRange range;
  uint64_t bytes;
};

// Where the smallest run of `factor` peers starts.
std::optional<size_t> CheapestRun(const std::vector<PlannedSegment>& planned, size_t factor) {
  std::optional<size_t> cheapest;
  uint64_t least_bytes = kMaxMergedBytes;
  for (size_t start = 0; start + factor <= planned.size(); ++start) {
    uint64_t total = 0;
    uint64_t largest = 0;
    for (size_t i = start; i < start + factor; ++i) {
      const uint64_t bytes = std::max(planned[i].bytes, kLowestTierBytes);
      total += bytes;
      largest = std::max(largest, bytes);
    }
    if (3 * largest > 2 * total || total >= least_bytes) continue;
    cheapest = start;
    least_bytes = total;
  }
  return cheapest;
}

}  // namespace

std::vector<MergeRange> PlanMerges(std::span<const SegmentSize> segments, size_t factor) {
  std::vector<PlannedSegment> planned;
  for (size_t i = 0; i < segments.size(); ++i) {
    const double kept = 1 - static_cast<double>(segments[i].dead) / segments[i].documents;
    const auto bytes = static_cast<uint64_t>(segments[i].bytes * kept);
    if (i > 0 && segments[i - 1].joins_batches && segments[i].joins_batches &&
        planned.back().bytes + bytes < kMaxMergedBytes) {
      planned.back() = {{planned.back().range.begin, i + 1}, planned.back().bytes + bytes};
    } else {
      planned.push_back({{i, i + 1}, bytes});
    }
  }
  // A merge whose result would be merged again is folded into that one.
  while (const std::optional<size_t> start = CheapestRun(planned, factor)) {
    const auto first = planned.begin() + *start;
    for (auto next = first + 1; next != first + factor; ++next) {
      first->range.end = next->range.end;
      first->bytes += next->bytes;
    }
    planned.erase(first + 1, first + factor);
  }
  std::vector<MergeRange> merges;
  for (const auto& [range, bytes] : planned) {
    const SegmentSize& first = segments[range.begin];
    if (range.end - range.begin > 1 || first.dead > first.documents / 3) merges.push_back(range);
  }
  return merges;
}

}  // namespace nuthatch::indexer
