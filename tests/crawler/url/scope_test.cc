#include "crawler/url/scope.h"

#include <gmock/gmock.h>

#include "base/config.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

Scope SeededScope(std::string_view mode, std::string_view seed) {
  Config config;
  config.Set("crawl.scope", mode);
  Scope scope = Scope::ForNewCrawl(config);
  scope.AddSeed(seed);
  return scope;
}

TEST(Scope, ByDefaultCoversTheSeedsHostsWithOrWithoutWww) {
  Scope scope = Scope::ForNewCrawl({});
  scope.AddSeed("https://a.test/docs/");
  scope.AddSeed("https://www.b.test/");
  EXPECT_TRUE(scope.Contains("http://www.a.test:81/other"));
  EXPECT_TRUE(scope.Contains("https://b.test/"));
  EXPECT_EQ(scope.Check("https://docs.a.test/"), Refusal::kOffScope);
}

TEST(Scope, DomainModeStopsAtPublicSuffixes) {
  const Scope scope = SeededScope("domain", "https://docs.a.co.uk/");
  EXPECT_TRUE(scope.Contains("https://shop.a.co.uk/"));
  EXPECT_FALSE(scope.Contains("https://b.co.uk/"));
}

TEST(Scope, PrefixModeCoversTheSeedsDirectory) {
  for (const char* seed :
       {"http://a.test/docs/", "http://a.test/docs", "http://a.test/docs/index.html?x=/y"}) {
    const Scope scope = SeededScope("prefix", seed);
    EXPECT_TRUE(scope.Contains(seed));
    EXPECT_TRUE(scope.Contains("https://www.a.test/docs/deep/page"));
    EXPECT_FALSE(scope.Contains("http://a.test/docs-old/"));
    EXPECT_FALSE(scope.Contains("http://a.test/"));
  }
}

TEST(Scope, GlobsNarrowItAndSurviveAResume) {
  Config config;
  config.Set("crawl.include", "*/docs/* a.test/café/*");
  config.Set("crawl.exclude", "*?* /docs/old/*");
  Scope first = Scope::ForNewCrawl(config);
  first.AddSeed("http://a.test/");
  const TempDirectory directory;
  directory.Write(kScopeFileName, first.Serialize());

  const Scope scope = Scope::Load(directory.Path(), {});
  EXPECT_TRUE(scope.Contains("http://a.test/docs/x"));
  EXPECT_TRUE(scope.Contains("http://a.test/caf%C3%A9/x"));
  EXPECT_EQ(scope.Check("http://a.test/docs/x?print"), Refusal::kExcluded);
  EXPECT_EQ(scope.Check("http://a.test/docs/old/x"), Refusal::kExcluded);
  EXPECT_EQ(scope.Check("http://a.test/"), Refusal::kNotIncluded);
  EXPECT_EQ(scope.Check("http://a.test/", /*is_seed=*/true), std::nullopt);
}

TEST(Scope, WithNoFileIsTheWholePublicWeb) {
  const Scope scope = Scope::Load(TempDirectory().Path(), {});
  EXPECT_TRUE(scope.Contains("http://any.test/"));
  EXPECT_FALSE(scope.MayBePrivate("127.0.0.1"));
}

TEST(Scope, APublicSeedNeverGainsPrivateAccess) {
  for (const char* mode : {"prefix", "host", "domain", "web"}) {
    Scope scope = SeededScope(mode, "http://a.test/");
    EXPECT_TRUE(scope.SettleSeedHost("a.test", false));
    EXPECT_TRUE(scope.AddSeedRedirect("http://a.test/", "http://inside.test/"));
    EXPECT_TRUE(scope.Contains("http://inside.test/page"));
    scope.AddSeed("http://a.test/");  // A later run, after the name has been pointed inwards.
    for (const char* host : {"a.test", "www.a.test", "inside.a.test", "inside.test"}) {
      EXPECT_FALSE(scope.SettleSeedHost(host, true));
      EXPECT_FALSE(scope.MayBePrivate(host)) << mode << " " << host;
    }
  }
}

TEST(Scope, APrivateSeedAdmitsTheHostsInItsScope) {
  for (const std::string_view mode : {"host", "domain", "web"}) {
    Scope scope = SeededScope(mode, "http://corp.test/");
    scope.SettleSeedHost("corp.test", true);
    scope.AddSeedRedirect("http://corp.test/", "http://portal.test/");
    scope.SettleSeedHost("portal.test", true);
    EXPECT_TRUE(scope.MayBePrivate("corp.test"));
    EXPECT_EQ(scope.MayBePrivate("www.corp.test"), mode != "web");
    EXPECT_EQ(scope.MayBePrivate("portal.test"), mode != "web");
    EXPECT_EQ(scope.MayBePrivate("wiki.corp.test"), mode == "domain");
    EXPECT_FALSE(scope.MayBePrivate("other.test"));
  }
}

TEST(Scope, MergesInAnyOrderAndRoundTrips) {
  Scope a = SeededScope("domain", "http://shared.test/");
  Scope b = a;
  a.SettleSeedHost("shared.test", true);
  for (int i = 0; i < 1000; ++i) (i % 2 == 0 ? a : b).AddSeed("http://h" + std::to_string(i) + ".test/");
  Scope both = a;
  both.Merge(b);
  b.Merge(a);
  EXPECT_EQ(both.Serialize(), b.Serialize());

  const Scope parsed = Scope::Parse(both.Serialize(), "scope");
  EXPECT_EQ(parsed.Serialize(), both.Serialize());
  EXPECT_TRUE(parsed.Contains("http://sub.h999.test/"));
  EXPECT_TRUE(parsed.MayBePrivate("sub.shared.test"));
}

TEST(Scope, RefusesAFileCutAnywhere) {
  const std::string text = SeededScope("prefix", "http://a.test/docs/").Serialize();
  for (size_t length = 0; length < text.size(); ++length) {
    EXPECT_THAT(ErrorOf([&] { Scope::Parse(text.substr(0, length), "db/scope"); }),
                testing::HasSubstr("db/scope"));
  }
}

}  // namespace
}  // namespace nuthatch
