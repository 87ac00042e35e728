#include "indexer/update/merge_policy.h"

#include <gtest/gtest.h>

namespace nuthatch::indexer {
namespace {

constexpr uint64_t kMostBytes = uint64_t{4} << 30;

struct Growth {
  std::vector<SegmentSize> segments;
  size_t most_segments = 0;
  uint64_t rewritten = 0;
};

Growth Grow(int updates, uint64_t update_bytes) {
  Growth growth;
  std::vector<SegmentSize>& segments = growth.segments;
  for (int update = 0; update < updates; ++update) {
    segments.push_back({update_bytes, 100, 0});
    for (auto merges = PlanMerges(segments, 10, kMostBytes); !merges.empty(); merges.pop_back()) {
      const auto [begin, end] = merges.back();
      for (size_t i = begin + 1; i < end; ++i) segments[begin].bytes += segments[i].bytes;
      growth.rewritten += segments[begin].bytes;
      segments.erase(segments.begin() + begin + 1, segments.begin() + end);
    }
    growth.most_segments = std::max(growth.most_segments, segments.size());
  }
  return growth;
}

TEST(MergePolicy, ManySmallUpdatesLeaveFewSegmentsAndRewriteEachByteFewTimes) {
  const Growth growth = Grow(2000, 1 << 20);
  EXPECT_LE(growth.most_segments, 30);
  EXPECT_LE(growth.rewritten, uint64_t{12} * 2000 << 20);
}

TEST(MergePolicy, SegmentsOfWhichTenWouldBeTooLargeMergeInShorterRuns) {
  const Growth growth = Grow(60, kMostBytes / 7);
  EXPECT_LE(growth.most_segments, 16);
  for (const SegmentSize& segment : growth.segments) EXPECT_LT(segment.bytes, kMostBytes);
}

TEST(MergePolicy, ASegmentIsRewrittenOnlyOnceAThirdOfItIsDead) {
  EXPECT_TRUE(PlanMerges(std::vector<SegmentSize>{{1 << 30, 900, 300}}, 10, kMostBytes).empty());
  EXPECT_EQ(PlanMerges(std::vector<SegmentSize>{{1 << 30, 900, 301}}, 10, kMostBytes).size(), 1);
}

}  // namespace
}  // namespace nuthatch::indexer
