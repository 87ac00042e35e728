#include "crawler/url/url_rules.h"

#include <gmock/gmock.h>

#include <random>

#include "base/config.h"
#include "crawler/url/regex_rules.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

using testing::HasSubstr;

std::optional<Refusal> RefusalOf(std::string url, const Config& config = {}) {
  return UrlRules(config).NormalizeAndFilter(url);
}

TEST(UrlRules, KeepsQueriesAndOrdinaryRepeats) {
  EXPECT_EQ(RefusalOf("http://h/search?q=a&page=2"), std::nullopt);
  EXPECT_EQ(RefusalOf("http://h/src/lib/src/lib/src/lib/x.zip"), std::nullopt);
}

TEST(UrlRules, NamesEachRefusal) {
  std::string parameters = "http://h/?a";
  for (int i = 0; i < 30; ++i) parameters += "&a";
  EXPECT_EQ(RefusalOf(parameters), Refusal::kTooManyParameters);
  EXPECT_EQ(RefusalOf("http://h/" + std::string(4096, 'a')), Refusal::kTooLong);
  EXPECT_EQ(RefusalOf("http://h/a/b/a/b/a/b/a/b/a/"), Refusal::kRepeatingPath);
  EXPECT_EQ(RefusalOf("http://h/x//////"), Refusal::kRepeatingPath);
  EXPECT_EQ(RefusalOf("example.test/a"), Refusal::kNotHttp);
  EXPECT_EQ(RefusalOf("http://a b/"), Refusal::kMalformed);
}

TEST(UrlRules, ReadsANutchDirectoryAsWindowsSavesIt) {
  const TempDirectory directory;
  directory.Write("regex-urlfilter.txt", "\xEF\xBB\xBF# skip\r\n-\\.zip$\r\n\r\n+^http://h/ \r\n");
  directory.Write("regex-normalize.xml",
                  "<regex-normalize><regex><pattern>/v(\\d)/</pattern><substitution>/\\$$10/</substitution>"
                  "</regex></regex-normalize>");
  const Config config = Config::FromDirectory(directory.Path());
  std::string url = "http://H/v1/v/v2/";
  EXPECT_EQ(UrlRules(config).NormalizeAndFilter(url), std::nullopt);
  EXPECT_EQ(url, "http://h/$10/v/$20/");
  EXPECT_EQ(RefusalOf("http://h/a.zip", config), Refusal::kFilterFile);
  EXPECT_EQ(RefusalOf("http://other/", config), Refusal::kFilterFile);
}

TEST(RegexFilter, NamesTheLineOfAFault) {
  const TempDirectory directory;
  EXPECT_THAT(ErrorOf([&] { RegexFilter(RuleSource(directory.Write("a", "+.\n-(open\n"))); }),
              HasSubstr("a:2: missing closing parenthesis"));
  EXPECT_THAT(ErrorOf([&] { RegexFilter(RuleSource(directory.Write("b", "^http\n"))); }),
              HasSubstr("b:1: a rule must begin"));
}

TEST(RegexFilter, ManyRulesDecideAsTryingEachWould) {
  const std::vector<std::string> parts = {
      "abab", "baba",  "a",   "b",    "?",   "*",     "+", "{2}",     "{0,1}", "{",     "|",   "(",   ")",
      "(?:",  "(?i)A", "[a]", "[]a]", "[|]", "[\\]]", ".", "[[:a:]]", "\\w",   "\\x61", "\\.", "\\(", "$"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string expression;
    for (int i = 0; i < 5; ++i) expression += parts[random() % (random() % 2 == 0 ? 4 : parts.size())];
    std::optional<Pattern> pattern;
    if (ErrorOf([&] { pattern.emplace(expression, ""); }) != "no error") continue;
    RuleIndex index;
    for (int copy = 0; copy < 8; ++copy) index.Add(RequiredPieces(expression));
    for (int i = 0; i < 20; ++i) {
      std::string url;
      for (int part = 0; part < 6; ++part) url += parts[random() % 4];
      if (pattern->Search(url) != Pattern::Result::kMatch) continue;
      ASSERT_THAT(index.Candidates(url), testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7))
          << expression << ' ' << url;
    }
  }
}

TEST(RegexFilter, GivesUpOnRunawayBacktracking) {
  const TempDirectory directory;
  const RegexFilter filter(RuleSource(directory.Write("rules", "-/(a+)+\\1$\n+.\n")));
  EXPECT_EQ(filter.Check("http://h/" + std::string(60, 'a') + "b", nullptr), Refusal::kPatternTooCostly);
}

}  // namespace
}  // namespace nuthatch
