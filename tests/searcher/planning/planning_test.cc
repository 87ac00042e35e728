#include <gtest/gtest.h>

#include "searcher/planning/query_words.h"
#include "searcher/planning/value_ranges.h"

namespace nuthatch::searcher {
namespace {

// Optional terms are in parentheses.
std::string TermsSought(std::string_view text) {
  std::string terms;
  for (const auto& [term, required] : AnalyzeQueryText(text).words) {
    terms += (terms.empty() ? "" : " ") + (required ? term : '(' + term + ')');
  }
  return terms;
}

TEST(QueryWords, RequireOnlyThePairsWithinAWord) {
  EXPECT_EQ(TermsSought("安装软件"), "安装 (装软) 软件");
  EXPECT_EQ(TermsSought("日本語のテスト"), "日本 本語 (語の) (の) (のテ) テス スト");
}

TEST(QueryWords, MakeAKoreanParticleOptional) { EXPECT_EQ(TermsSought("번역을"), "번역 (역을)"); }

TEST(QueryWords, SplitAtAChangeOfScriptAndFoldWidth) {
  EXPECT_EQ(TermsSought("铁路１２３０６ＡＢ网"), "铁路 12306ab 网");
}

using Bounds = std::pair<int64_t, int64_t>;

std::optional<Bounds> DateBounds(std::string_view text) {
  const std::optional<RangePlan> plan =
      PlanValueRange("date", shard::FieldKind::kDate, ComparisonAsRange(text));
  return plan ? std::optional(Bounds(plan->min, plan->max)) : std::nullopt;
}

TEST(DateRanges, StandForWholePeriods) {
  constexpr int64_t kNewYear2024 = 1'704'067'200'000;
  constexpr int64_t kDay = 86'400'000;
  EXPECT_EQ(DateBounds("2024"), Bounds(kNewYear2024, kNewYear2024 + 366 * kDay - 1));
  EXPECT_EQ(DateBounds("2024-01..2024-02"), Bounds(kNewYear2024, kNewYear2024 + 60 * kDay - 1));
  EXPECT_EQ(DateBounds("20240102"), Bounds(kNewYear2024 + kDay, kNewYear2024 + 2 * kDay - 1));
  EXPECT_EQ(DateBounds("2024-01-01T00:00:05Z"), Bounds(kNewYear2024 + 5000, kNewYear2024 + 5999));
  EXPECT_EQ(DateBounds("2024-01-01T00:00:05.250Z"), Bounds(kNewYear2024 + 5250, kNewYear2024 + 5250));
  EXPECT_EQ(DateBounds(">2023"), Bounds(kNewYear2024, INT64_MAX));
  EXPECT_EQ(DateBounds("<=2023-12"), Bounds(INT64_MIN, kNewYear2024 - 1));
}

TEST(DateRanges, RefuseWhatIsNoDate) {
  for (const char* text : {"", "soon", "2023-02-29", "2024-13", "24"}) EXPECT_FALSE(DateBounds(text)) << text;
}

}  // namespace
}  // namespace nuthatch::searcher
