#include "indexer/update/merge_policy.h"

#include <gtest/gtest.h>

namespace nuthatch::indexer {
namespace {

TEST(MergePolicy, ManySmallUpdatesLeaveFewSegmentsAndRewriteEachByteFewTimes) {
  constexpr uint64_t kUpdateBytes = 1 << 20;
  constexpr int kUpdates = 2000;
  std::vector<SegmentSize> segments;
  uint64_t rewritten = 0;
  for (int update = 0; update < kUpdates; ++update) {
    segments.push_back({kUpdateBytes, 100, 0});
    std::vector<MergeRange> merges = PlanMerges(segments, 10);
    for (; !merges.empty(); merges.pop_back()) {
      const auto [begin, end] = merges.back();
      for (size_t i = begin + 1; i < end; ++i) segments[begin].bytes += segments[i].bytes;
      rewritten += segments[begin].bytes;
      segments.erase(segments.begin() + begin + 1, segments.begin() + end);
    }
    ASSERT_LE(segments.size(), 30);
  }
  EXPECT_LE(rewritten, 12 * kUpdates * kUpdateBytes);
}

TEST(MergePolicy, ASegmentIsRewrittenOnlyOnceAThirdOfItIsDead) {
  EXPECT_TRUE(PlanMerges(std::vector<SegmentSize>{{1 << 30, 900, 300}}, 10).empty());
  EXPECT_EQ(PlanMerges(std::vector<SegmentSize>{{1 << 30, 900, 301}}, 10).size(), 1);
}

}  // namespace
}  // namespace nuthatch::indexer
