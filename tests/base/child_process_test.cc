#include "base/child_process.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <random>

#include "base/clock.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

std::vector<std::string> Through(const std::string& command, const std::vector<std::string>& input,
                                 double timeout = 60) {
  std::vector<std::string> output;
  ChildProcess child({command, "the test", timeout, "a.timeout", false, {"GREETING=hello"}},
                     [&](std::string_view line) { output.emplace_back(line); });
  for (const std::string& line : input) child.Send(line);
  child.Finish();
  return output;
}

// An orphan that has been killed stays a zombie until init reaps it.
bool EndsSoon(const std::string& pid) {
  for (const Stopwatch waited; waited.Seconds() < 20; usleep(1000)) {
    std::string state;
    ErrorOf([&] { state = ReadFile("/proc/" + pid + "/stat"); });
    if (state.empty() || state.contains(") Z")) return true;
  }
  return false;
}

TEST(ChildProcess, LinesOfAnySizeComeBackWithoutDeadlock) {
  std::mt19937 random(7);
  std::vector<std::string> lines;
  lines.reserve(200);
  for (int i = 0; i < 200; ++i) lines.emplace_back(random() % (1 << random() % 20), 'a' + i % 26);
  EXPECT_TRUE(Through("cat", lines) == lines);
  EXPECT_TRUE(Through("tee /dev/stderr", lines) == lines);
  EXPECT_EQ(Through("seq 100000; cat", lines).size(), 100'200);
}

TEST(ChildProcess, TakesCrLfAndALastLineWithNoEnd) {
  EXPECT_THAT(Through(R"(printf "$GREETING\r\n\nlast")", {}), ElementsAre("hello", "", "last"));
}

TEST(ChildProcess, AnswersInTurn) {
  std::string answer;
  ChildProcess child({.command = "while read n; do echo $((n * 2)); done"},
                     [&](std::string_view line) { answer = line; });
  for (int n = 1; n <= 3; ++n) {
    child.Send(std::to_string(n));
    child.AwaitLines(n);
    EXPECT_EQ(answer, std::to_string(n * 2));
  }
  child.Finish();
}

TEST(ChildProcess, FailuresAreNamedWithTheLastMessages) {
  const std::vector<std::string> much(100, std::string(10'000, 'x'));
  const std::string error = ErrorOf([&] { Through("seq 9999 >&2; echo broken >&2; exit 3", much); });
  EXPECT_THAT(error, AllOf(HasSubstr("the test `seq"), HasSubstr("code 3"), EndsWith("9999\nbroken")));
  EXPECT_LT(error.size(), 3000);
  EXPECT_THAT(ErrorOf([&] { Through("kill -9 $$", {}); }), HasSubstr("signal 9"));
  EXPECT_THAT(ErrorOf([&] { Through("true", much); }), HasSubstr("without reading"));
  EXPECT_THAT(ErrorOf([&] { Through("true", {"one"}); }), HasSubstr("without reading"));
}

TEST(ChildProcess, SilenceTimesOutEvenAmidMessages) {
  EXPECT_THAT(ErrorOf([] { Through("while :; do echo stuck >&2; sleep 0.02; done", {"a"}, 0.2); }),
              HasSubstr("neither read nor wrote for 0.2 s (a.timeout)"));
}

TEST(ChildProcess, WhatTheCommandLeavesBehindIsKilled) {
  EXPECT_TRUE(EndsSoon(Through("sleep 600 & echo $!", {}).at(0)));
  std::string pid;
  {
    ChildProcess child({.command = "sleep 600 & echo $!; wait"}, [&](std::string_view line) { pid = line; });
    child.AwaitLines(1);
  }
  EXPECT_TRUE(EndsSoon(pid));
}

}  // namespace
}  // namespace nuthatch
