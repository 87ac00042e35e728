#include "crawler/db/schedule.h"

#include <gtest/gtest.h>

#include "base/clock.h"
#include "base/config.h"

namespace nuthatch {
namespace {

constexpr int64_t kSomeTime = 1'800'000'000'000;

TEST(Schedule, TheIntervalAdaptsBetweenAnHourAndThirtyDays) {
  const Schedule schedule{Config()};
  CrawlDatum datum{.status = CrawlStatus::kDbFetched, .fetch_time = kSomeTime};
  schedule.AfterAnswer(datum, Schedule::Change::kUnknown);
  EXPECT_EQ(datum.fetch_interval, kSecondsPerDay);
  EXPECT_EQ(Schedule::LastAttempt(datum), kSomeTime);
  for (int i = 0; i < 30; ++i) schedule.AfterAnswer(datum, Schedule::Change::kNotModified);
  EXPECT_EQ(datum.fetch_interval, 30 * kSecondsPerDay);
  for (int i = 0; i < 60; ++i) schedule.AfterAnswer(datum, Schedule::Change::kModified);
  EXPECT_EQ(datum.fetch_interval, 3600);
}

TEST(Schedule, UnlikeNutchTemporaryFailuresNeverMakeAPageGone) {
  const Schedule schedule{Config()};
  CrawlDatum datum;
  for (int i = 0; i < 200; ++i) {
    datum.fetch_time = kSomeTime;
    schedule.AfterFailure(datum);
    ASSERT_EQ(datum.status, CrawlStatus::kDbUnfetched);
    ASSERT_EQ(Schedule::LastAttempt(datum), kSomeTime);
    ASSERT_FALSE(schedule.IsDue(datum, kSomeTime + 1000));
    ASSERT_TRUE(schedule.IsDue(datum, kSomeTime + 30 * kSecondsPerDay * 1000));
  }
}

TEST(Schedule, AGonePageAtTheLongestIntervalIsNotFetchedEveryRound) {
  const Schedule schedule{Config()};
  CrawlDatum datum;
  for (int i = 0; i < 40; ++i) {
    datum.fetch_time = kSomeTime;
    schedule.AfterGone(datum);
    ASSERT_FALSE(schedule.IsDue(datum, kSomeTime + 1000));
  }
}

}  // namespace
}  // namespace nuthatch
