#include "crawler/robots/robots_rules.h"

#include <fnmatch.h>
#include <gtest/gtest.h>

#include <boost/beast/core/detail/base64.hpp>
#include <random>

#include "base/file.h"
#include "crawler/url/url.h"
#include "tests/crawler/url/conformance.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

bool Allowed(std::string_view robots, std::string_view path) {
  return RobotsRules(robots, {"Nuthatch"}).Allows(path);
}

std::string FromBase64(const std::string& text) {
  std::string bytes(text.size(), '\0');
  bytes.resize(boost::beast::detail::base64::decode(bytes.data(), text.data(), text.size()).first);
  return bytes;
}

// docs/conformance.md gives the reason for each departure.
TEST(RobotsRules, PassesGooglesCasesSaveForListedDepartures) {
  SKIP_WITHOUT_CONFORMANCE();
  const auto cases = ReadConformanceCases("robots/google-spec.jsonl");
  ASSERT_EQ(cases.size(), 280);
  std::vector<std::string> departures;
  for (const ConformanceCase& each : cases) {
    const std::string url = each["url"];
    const std::string_view path = PathAndQueryOf(url);
    const RobotsRules rules(FromBase64(each["robots_b64"]), {each["user_agent"]});
    if (rules.Allows(path.empty() ? "/" : path) == (each["allowed"] == "true")) continue;
    departures.push_back(each["user_agent"] + " " + std::string(path));
  }
  EXPECT_EQ(departures, (std::vector<std::string>{"FooBot /foo/bar/ツ", "FooBot /foo/bar/ツ", "Foo Bar /x/y",
                                                  "XYZ /robots.txt"}));
}

TEST(RobotsRules, PassesCrawlerCommonsSamples) {
  SKIP_WITHOUT_CONFORMANCE();
  const auto cases = ReadConformanceCases("robots/samples-expected.jsonl");
  ASSERT_EQ(cases.size(), 71);
  for (const ConformanceCase& each : cases) {
    SCOPED_TRACE(each["file"] + " " + each["user_agent"] + " " + each["url"]);
    const RobotsRules rules(ReadFile(ConformancePath("robots/" + each["file"])), {each["user_agent"]});
    if (each.Has("allowed")) {
      EXPECT_EQ(rules.Allows(PathAndQueryOf(each["url"])), each["allowed"] == "true");
    } else if (each.Has("sitemap_count")) {
      EXPECT_EQ(std::to_string(rules.sitemaps().size()), each["sitemap_count"]);
    } else {
      EXPECT_EQ(rules.crawl_delay() ? std::to_string(rules.crawl_delay()->count()) : "",
                each["crawl_delay_ms"]);
    }
  }
}

TEST(RobotsRules, ReadsPastAByteOrderMark) {
  EXPECT_FALSE(Allowed("\xEF\xBB\xBFUser-agent: *\rDisallow: /", "/a"));
}

TEST(RobotsRules, OurGroupReplacesTheGeneralOne) {
  const std::string_view robots = "User-agent: nuthatch/1.0\nDisallow: /a\n\nUser-agent: *\nDisallow: /\n";
  EXPECT_FALSE(Allowed(robots, "/a"));
  EXPECT_TRUE(Allowed(robots, "/b"));
  EXPECT_TRUE(Allowed("User-agent: Nuthatchery\nDisallow: /\n", "/b"));
}

// RFC 9309, 2.2.2 and 2.2.3.
TEST(RobotsRules, ComparesPathsHoweverTheyAreEscaped) {
  EXPECT_FALSE(Allowed("User-agent: *\nDisallow: /café", "/caf%C3%A9"));
  EXPECT_FALSE(Allowed("User-agent: *\nDisallow: /%7euser/%c3%a9", "/~user/%C3%A9"));
  EXPECT_FALSE(Allowed("User-agent: *\nDisallow: /*?q=it's", "/s?q=it%27s"));
  EXPECT_FALSE(Allowed("User-agent: *\nDisallow: /a-%2A-%24", "/a-*-$"));
  EXPECT_TRUE(Allowed("User-agent: *\nDisallow: /a-%2A-%24", "/a-b-"));
  EXPECT_TRUE(Allowed("User-agent: *\nDisallow: /a%2Fb", "/a/b"));
}

TEST(RobotsRules, ReadsFractionalDelaysAndIgnoresNonsense) {
  using std::chrono::milliseconds;
  EXPECT_EQ(RobotsRules("User-agent: *\nCrawl-delay: 0.25", {}).crawl_delay(), milliseconds(250));
  for (const std::string value : {"soon", "-1", "nan", ""}) {
    EXPECT_EQ(RobotsRules("User-agent: *\nCrawl-delay: " + value, {}).crawl_delay(), std::nullopt);
  }
}

TEST(RobotsRules, AnswersPatternsThatWouldDefeatBacktracking) {
  std::string robots = "User-agent: *\nDisallow: /";
  for (int i = 0; i < 1000; ++i) robots += "*a";
  EXPECT_TRUE(Allowed(robots + "b", "/" + std::string(4000, 'a')));
  EXPECT_FALSE(Allowed(robots + "$", "/" + std::string(4000, 'a')));
}

TEST(RobotsRules, ManyRulesDecideAsTheLongestThatMatchesDoes) {
  std::mt19937 random(1);
  const auto text_of = [&](std::string_view letters) {
    std::string text = "/";
    for (size_t left = random() % 6; left > 0; --left) text += letters[random() % letters.size()];
    return text;
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string path = text_of("ab");
    std::string robots = "User-agent: *\n";
    std::pair<size_t, bool> longest(0, true);
    for (int rule = 0; rule < 12; ++rule) {
      const bool anchored = random() % 4 == 0;
      const bool allow = random() % 2 == 0;
      const std::string pattern = text_of("aabb*").substr(rule == 0 ? 1 : 0) + (anchored ? "b" : "a");
      robots += (allow ? "Allow: " : "Disallow: ") + pattern + (anchored ? "$\n" : "\n");
      if (fnmatch((pattern + (anchored ? "" : "*")).c_str(), path.c_str(), 0) == 0)
        longest = std::max(longest, {pattern.size() + (anchored ? 1 : 0), allow});
    }
    ASSERT_EQ(Allowed(robots, path), longest.second) << robots << path;
  }
}

TEST(RobotsRules, ForbidsOnlyAPathThatIsTooLongForItsWildcardRules) {
  std::string robots = "User-agent: *\n";
  for (int i = 0; i < 10'000; ++i)
    robots += "Disallow: /*b" + std::to_string(i) + "\nDisallow: /c" + std::to_string(i) + "\n";
  const RobotsRules rules(robots, {"Nuthatch"});
  EXPECT_TRUE(rules.Allows("/" + std::string(1000, 'a')));
  EXPECT_EQ(rules.Objection("/" + std::string(1001, 'a')),
            "it has too many wildcard rules to try on so long a URL");
}

TEST(RobotsRules, IgnoresALineThatTheSizeLimitCuts) {
  std::string robots = "User-agent: *\nDisallow: /\n";
  robots.resize(kMaxRobotsBytes - 9, '#');
  EXPECT_FALSE(Allowed(robots + "\nAllow: /public", "/private"));
}

}  // namespace
}  // namespace nuthatch
