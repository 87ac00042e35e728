#include "crawler/fetch/host_schedule.h"

#include <gmock/gmock.h>

#include <random>

#include "base/config.h"
#include "base/directory.h"
#include "crawler/fetch/rest_log.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

constexpr int64_t kSecond = kMicrosPerSecond;
constexpr int64_t kStart = 1000 * kSecond;

HostSchedule NewSchedule(const Config& config = {}) {
  return {PaceOptions(config), 0, [](std::string_view, int64_t, bool) {}};
}

// Sends one request to a host and ends it, and returns the rest that follows.
int64_t RestAfter(const HostSchedule::Ending& ending, const Config& config = {}) {
  HostSchedule schedule = NewSchedule(config);
  schedule.Add("a.test", {}, {}, kStart);
  schedule.Begin(schedule.Take(kStart).value(), kStart);
  schedule.End("a.test", ending, kStart + ending.duration);
  return schedule.RestLeft("a.test", kStart + ending.duration);
}

TEST(HostSchedule, RestGrowsWithSlowRepliesFailuresAndRetryAfter) {
  EXPECT_EQ(RestAfter({}), kSecond);
  EXPECT_EQ(RestAfter({.duration = 4 * kSecond}), 4 * kSecond);
  EXPECT_EQ(RestAfter({.duration = 100 * kSecond}), 30 * kSecond);
  EXPECT_EQ(RestAfter({.failures = 4}), 8 * kSecond);
  EXPECT_EQ(RestAfter({.retry_after = 900 * kSecond}), 900 * kSecond);
}

TEST(HostSchedule, NoDelayLiftsOnlyOurOwnLimits) {
  Config config;
  config.Set("fetcher.server.delay", "0");
  EXPECT_EQ(RestAfter({.duration = 4 * kSecond, .failures = 3}, config), 0);
  EXPECT_EQ(RestAfter({.retry_after = kSecond}, config), kSecond);
}

TEST(HostSchedule, RobotsTxtGoesFirst) {
  HostSchedule schedule = NewSchedule();
  schedule.Add("a.test", {}, {.url = "page"}, kStart);
  schedule.Add("a.test", {}, {.url = "robots", .robots_of = "http://a.test"}, kStart);
  EXPECT_EQ(schedule.Take(kStart).value().request.url, "robots");
}

TEST(HostSchedule, RandomTrafficIsAllSentAndNeverTooSoon) {
  std::mt19937 random(7);
  HostSchedule schedule = NewSchedule();
  schedule.RequireCrawlDelay("0", 3 * kSecond, kStart);
  std::multimap<int64_t, std::string> replies;
  std::map<std::string, int64_t> last_end;
  std::map<IpAddress, int64_t> last_start;
  int added = 0;
  int sent = 0;
  for (int64_t now = kStart; sent < 3000;) {
    for (; added < 3000 && (random() % 3 != 0 || schedule.Size() == 0); ++added) {
      const IpAddress address{{static_cast<uint8_t>(random() % 3)}};
      schedule.Add(std::to_string(random() % 40), address, {.robots_of = random() % 9 == 0 ? "x" : ""}, now);
    }
    while (!replies.empty() && replies.begin()->first <= now) {
      schedule.End(replies.extract(replies.begin()).mapped(), {}, now);
    }
    while (const auto turn = schedule.Take(now)) {
      ASSERT_GE(now - last_end[turn->host], turn->host == "0" ? 3 * kSecond : kSecond);
      ASSERT_GE(now - last_start[turn->address], kSecond / 8);
      schedule.Begin(*turn, now);
      last_start[turn->address] = now;
      replies.emplace(last_end[turn->host] = now + random() % (2 * kSecond), turn->host);
      ++sent;
    }
    now = std::min(schedule.NextDue(), replies.empty() ? INT64_MAX : replies.begin()->first);
    ASSERT_NE(now, INT64_MAX) << "stuck after " << sent;
  }
  EXPECT_EQ(schedule.Size(), 0);
}

TEST(RestLog, TheNextSegmentLearnsWhatIsLeftEvenOfATornLog) {
  const TempDirectory segments;
  const std::string first = JoinPath(segments.Path(), "1");
  const std::string second = JoinPath(segments.Path(), "2");
  CreateDirectories(first);
  CreateDirectories(second);
  WriteFile(JoinPath(first, ".rests"), "1 5000 over.test\n0 9000 torn.te");
  RestLog log(first);
  log.Note("killed.test", 2 * kSecond, true);
  log.Note("resting.test", kSecond, true);
  log.Note("resting.test", 600 * kSecond, false);
  using testing::Pair;
  EXPECT_THAT(RestLog::ReadAround(second),
              testing::ElementsAre(Pair("killed.test", 2 * kSecond),
                                   Pair("resting.test", testing::Gt(500 * kSecond))));
}

}  // namespace
}  // namespace nuthatch
