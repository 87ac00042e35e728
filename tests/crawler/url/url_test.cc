#include "crawler/url/url.h"

#include <gtest/gtest.h>

#include <random>

#include "crawler/url/host.h"
#include "crawler/url/wildcard.h"
#include "tests/crawler/url/conformance.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

std::string Resolved(std::string_view base, std::string_view input) {
  std::string parsed_base;
  std::string out;
  if (!base.empty() && !ResolveUrl({}, base, parsed_base)) return "bad base";
  return ResolveUrl(parsed_base, input, out) ? out : "failure";
}

std::string Normal(std::string url) { return NormalizeUrl(url) ? url : "failure"; }

TEST(ResolveUrl, PassesTheWebPlatformTests) {
  SKIP_WITHOUT_CONFORMANCE();
  const auto cases = ReadConformanceCases("urls/wpt-http.jsonl");
  ASSERT_EQ(cases.size(), 342);
  for (const ConformanceCase& each : cases) {
    const std::string base = HasHttpScheme(each["base"]) ? each["base"] : "";
    EXPECT_EQ(Resolved(base, each["input"]), each.Has("failure") ? "failure" : each["href"]) << each["input"];
  }
}

TEST(ResolveUrl, PassesCrawlerCommonsCases) {
  SKIP_WITHOUT_CONFORMANCE();
  const auto cases = ReadConformanceCases("urls/resolve.jsonl");
  ASSERT_EQ(cases.size(), 14);
  for (const ConformanceCase& each : cases) {
    EXPECT_EQ(Resolved(each["base"], each["input"]), each["expected"]);
  }
}

TEST(ResolveUrl, TakesOnlyHttp) {
  for (const char* link :
       {"mailto:a@b.test", "javascript:go()", "file:///etc/passwd", "ftp://h/", "data:,x"}) {
    EXPECT_EQ(Resolved("http://h/", link), "failure") << link;
  }
}

TEST(ResolveUrl, DropsSurroundingSpaces) { EXPECT_EQ(Resolved("http://h/x/", "  /a  "), "http://h/a"); }

// Departures: we keep doubled slashes and a query's parameters as they are, since servers may tell them
// apart, and we take only http and https URLs that have a host.
TEST(NormalizeUrl, AgreesWithCrawlerCommonsSaveForListedDepartures) {
  SKIP_WITHOUT_CONFORMANCE();
  std::map<std::string, int> counts;
  for (const ConformanceCase& each : ReadConformanceCases("urls/basic-normalize.jsonl")) {
    const std::string input = each["input"];
    const std::string ours = Normal(input);
    if (ours == (each.Has("expected") ? each["expected"] : "failure")) {
      ++counts["agreed"];
    } else if (!HasHttpScheme(input) || each["expected"] == "http:/") {
      EXPECT_EQ(ours, "failure");
      ++counts["refused"];
    } else {
      EXPECT_EQ(ours, input);
      ++counts[input.contains('&') ? "parameters" : "slashes"];
    }
  }
  EXPECT_EQ(counts,
            (std::map<std::string, int>{{"agreed", 67}, {"parameters", 8}, {"refused", 9}, {"slashes", 5}}));
}

TEST(NormalizeUrl, LeavesMeaningfulSpellingsAlone) {
  for (const char* url : {"http://h/a%E2%84%A2", "http://h/s&t/r.pdf", "http://h/a//b", "http://h/Acme_Inc.",
                          "http://h/story?sid=42&b=1&a=2", "http://h/a%2Fb?c=%26", "http://[::1]:81/"}) {
    EXPECT_EQ(Normal(url), url);
  }
}

TEST(NormalizeUrl, EscapesWhatARequestCannotHold) {
  EXPECT_EQ(Normal("http://h/{a}|b/100%?x={ }"), "http://h/%7Ba%7D%7Cb/100%25?x=%7B%20%7D");
  EXPECT_EQ(Normal("http://h?a=1"), "http://h/?a=1");
}

TEST(NormalizeUrl, DropsCredentialsAndFragment) {
  EXPECT_EQ(Normal("https://user:secret@H.test.:443/p#x?y=1"), "https://h.test/p");
}

TEST(NormalizeUrl, SpellsAHostOneWay) {
  for (const char* url : {"http://bücher.test", "http://xn--bcher-kva.test", "http://b%C3%BCcher.test"}) {
    EXPECT_EQ(Normal(url), "http://xn--bcher-kva.test/");
  }
  for (const char* url : {"http://0x7f.1", "http://2130706433", "http://0177.0.0.01."}) {
    EXPECT_EQ(Normal(url), "http://127.0.0.1/");
  }
}

// A capital in the scheme keeps a URL off the quick path.
TEST(NormalizeUrl, QuickPathAgreesWithTheParserAndIsIdempotent) {
  const std::vector<std::string> parts = {"/",       "/", "a",  "b.c", ".", "..", "%2e", "%2F",
                                          "%c3",     "%", "?",  "#",   "'", ":",  "80",  "0",
                                          "1.2.3.4", "@", "\\", " ",   "é", "A",  "%41", "0x"};
  std::mt19937 random(1);
  for (int i = 0; i < 50'000; ++i) {
    std::string rest = i % 2 == 0 ? "h/" : "";
    for (size_t count = random() % 8; count > 0; --count) rest += parts[random() % parts.size()];
    const std::string normal = Normal("http://" + rest);
    ASSERT_EQ(normal, Normal("Http://" + rest)) << rest;
    ASSERT_EQ(normal, Normal(normal)) << rest;
  }
}

TEST(UrlParts, AreViewsOfANormalUrl) {
  const std::string_view url = "https://a.test:8443/p/q?r=/s";
  EXPECT_EQ(HostOf(url), "a.test");
  EXPECT_EQ(OriginOf(url), "https://a.test:8443");
  EXPECT_EQ(PathOf(url), "/p/q");
  EXPECT_EQ(PathAndQueryOf(url), "/p/q?r=/s");
  EXPECT_EQ(PortOf(url), 8443);
  EXPECT_EQ(PortOf("https://a.test/"), 443);
  EXPECT_EQ(HostOf("http://[::1]:81/"), "[::1]");
  EXPECT_EQ(HostOf(""), "");
}

TEST(RegisteredDomainOf, FollowsThePublicSuffixList) {
  EXPECT_EQ(RegisteredDomainOf("www.example.co.uk"), "example.co.uk");
  EXPECT_EQ(RegisteredDomainOf("docs.someone.github.io"), "someone.github.io");
  EXPECT_EQ(RegisteredDomainOf("a.b.example.test"), "example.test");
  EXPECT_EQ(RegisteredDomainOf("localhost"), "localhost");
  EXPECT_EQ(RegisteredDomainOf("127.0.0.1"), "127.0.0.1");
}

bool MatchesByBacktracking(std::string_view pattern, std::string_view text) {
  if (pattern.empty()) return text.empty();
  if (pattern[0] == '*' && MatchesByBacktracking(pattern.substr(1), text)) return true;
  if (text.empty() || (pattern[0] != '*' && pattern[0] != text[0])) return false;
  return MatchesByBacktracking(pattern.substr(pattern[0] == '*' ? 0 : 1), text.substr(1));
}

TEST(MatchesWildcards, AgreesWithBacktracking) {
  std::mt19937 random(2);
  const auto word = [&](std::string_view letters) {
    std::string text(random() % 7, ' ');
    for (char& c : text) c = letters[random() % letters.size()];
    return text;
  };
  for (int i = 0; i < 20'000; ++i) {
    const std::string pattern = word("ab*");
    const std::string text = word("ab");
    ASSERT_EQ(MatchesWildcards(pattern, text, WildcardExtent::kWholeText),
              MatchesByBacktracking(pattern, text));
    ASSERT_EQ(MatchesWildcards(pattern, text, WildcardExtent::kStartOfText),
              MatchesByBacktracking(pattern + "*", text));
  }
}

}  // namespace
}  // namespace nuthatch
