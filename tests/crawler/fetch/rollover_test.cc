#include "crawler/fetch/rollover.h"

#include <gtest/gtest.h>

namespace nuthatch {
namespace {

constexpr int64_t kRolloverTick = 10'000;

TEST(Rollover, WaitsForAWaveOfFinishingHostsToPass) {
  Rollover rollover(0, 0);
  int64_t now = 0;
  const auto tick = [&](size_t busy) { rollover.Waited(kRolloverTick, busy, now += kRolloverTick); };
  for (int i = 0; i < 200; ++i) tick(5'000);
  for (size_t busy = 5'000; busy >= 100; busy -= 50) {
    tick(busy);
    ASSERT_FALSE(rollover.IsDue(10'000)) << busy;
  }
  for (int i = 0; i < 25; ++i) tick(100);
  EXPECT_TRUE(rollover.IsDue(10'000));
}

TEST(Rollover, AFewIdleHostsAreNotWorthALongPause) {
  Rollover rollover(0, 20);
  rollover.Waited(kRolloverTick, 1'000, kRolloverTick);
  rollover.Waited(kRolloverTick, 900, 2 * kRolloverTick);
  rollover.Waited(10'000'000, 900, 11'000'000);
  EXPECT_TRUE(rollover.IsDue(10'000));
  EXPECT_FALSE(rollover.IsDue(200'000));
}

TEST(Rollover, SplitsOnlyALargeRoundThatPolitenessHoldsUpAndOnlyNearItsEnd) {
  Rollover polite(0, 20);
  polite.Waited(10'000'000, 5'000, 40'000'000);
  EXPECT_TRUE(polite.IsTimeToSplit(200'000, 40'000));
  EXPECT_FALSE(polite.IsTimeToSplit(200'000, 100'000));
  EXPECT_FALSE(polite.IsTimeToSplit(20'000, 100));

  Rollover never_idle(0, 20);
  never_idle.Waited(0, 5'000, 40'000'000);
  EXPECT_FALSE(never_idle.IsTimeToSplit(200'000, 40'000));
}

}  // namespace
}  // namespace nuthatch
