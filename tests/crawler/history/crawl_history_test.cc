#include "crawler/history/crawl_history.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "crawler/url/url.h"
#include "segment/layout.h"
#include "segment/segment_writer.h"
#include "tests/support/files.h"

namespace nuthatch {
namespace {

using testing::ElementsAre;

struct Capture {
  std::string url;
  int64_t time;
  CrawlStatus status = CrawlStatus::kFetchSuccess;
  std::string body;
};

void WriteCaptures(const std::string& segment, const std::vector<Capture>& captures, size_t parts = 1) {
  SegmentWriter writer(segment, {.partitions = parts});
  for (const Capture& capture : captures) {
    PageRecords records;
    records.AddFetch(capture.url, {.status = capture.status, .fetch_time = capture.time});
    if (!capture.body.empty()) {
      records.AddContent(capture.url, {.url = capture.url, .body = capture.body});
      records.AddParseText(capture.url, {capture.body});
    }
    writer.Append(records.Bytes());
  }
  writer.Commit();
}

std::vector<std::string> UrlsIn(CrawlHistory& history, const UrlRange& range) {
  std::vector<std::string> urls;
  CrawlHistory::Cursor cursor = history.Scan(range);
  for (auto versions = cursor.Next(); !versions.empty(); versions = cursor.Next()) {
    for (const PageVersion& version : versions) urls.push_back(version.url);
  }
  return urls;
}

TEST(CrawlHistory, VersionsGoByFetchTimeAndNotBySegment) {
  using enum CrawlStatus;
  const TempDirectory directory;
  const std::string url = "http://a.test/";
  WriteCaptures(directory.Path("1"), {{url, 30, kFetchSuccess, "third"}, {url, 35, kLinked}}, 3);
  WriteCaptures(directory.Path("2"), {{url, 10, kFetchSuccess, "first"}, {url, 20, kFetchSuccess, "second"}});
  WriteCaptures(directory.Path("3"),
                {{url, 40, kFetchNotModified}, {url, 50, kFetchRetry}, {url, 60, kFetchGone}});
  WriteCaptures(directory.Path("4"), {{url, 30, kFetchSuccess, "third"}});
  CrawlHistory history = CrawlHistory::Open(directory.Path());

  const std::vector<PageVersion> versions = history.Versions("HTTP://A.test:80#top");
  std::vector<std::string> bodies;
  for (const PageVersion& version : versions) {
    bodies.push_back(history.ContentOf(version).value_or(Content()).body);
    EXPECT_EQ(history.TextOf(version).value_or(ParseText()).text, bodies.back());
  }
  EXPECT_THAT(bodies, ElementsAre("first", "second", "third", "third", "", ""));
  EXPECT_EQ(VersionAt(versions, 9), nullptr);
  EXPECT_EQ(VersionAt(versions, 20)->fetch.fetch_time, 20);
  EXPECT_EQ(VersionAt(versions, 55)->fetch.fetch_time, 40);
  EXPECT_EQ(VersionAt(versions, 99)->fetch.status, kFetchGone);
}

TEST(CrawlHistory, ScansFindWhatAFilterOfEveryUrlWould) {
  const std::vector<std::string> hosts = {"a.test",     "a.test:8080", "www.a.test",
                                          "z.y.a.test", "ba.test",     "a.test.b.test",
                                          "a.tester",   "a-b.test",    "m.test"};
  std::mt19937 random(3);
  const TempDirectory directory;
  std::vector<std::string> all;
  for (size_t segment = 1; segment <= 3; ++segment) {
    std::vector<Capture> captures;
    for (int i = 0; i < 9000; ++i) {
      all.push_back(fmt::format("http{}://{}/{}/{}", random() % 2 == 0 ? "s" : "",
                                hosts[random() % hosts.size()], random() % 12,
                                std::string(random() % 200, 'x')));
      captures.push_back({all.back(), static_cast<int64_t>(all.size())});
    }
    WriteCaptures(directory.Path(std::to_string(segment)), captures, segment);
  }
  std::sort(all.begin(), all.end());
  CrawlHistory history = CrawlHistory::Open(directory.Path());

  const auto check = [&](const UrlRange& range, const std::function<bool(std::string_view)>& belongs) {
    std::vector<std::string> expected;
    std::copy_if(all.begin(), all.end(), std::back_inserter(expected), belongs);
    EXPECT_FALSE(expected.empty());
    EXPECT_TRUE(UrlsIn(history, range) == expected) << expected[0];
  };
  check(UrlRange::Prefix(""), [](auto) { return true; });
  check(UrlRange::Prefix("https://M.test/1"), [](auto url) { return url.starts_with("https://m.test/1"); });
  check(UrlRange::Prefix("a.test/3/"), [](auto url) { return url.find("//a.test/3/") != url.npos; });
  check(UrlRange::Domain("A.test"), [](auto url) {
    return HostOf(url) == "a.test" || HostOf(url) == "www.a.test" || HostOf(url) == "z.y.a.test";
  });
  check(UrlRange::Url(all[500]), [&](auto url) { return url == all[500]; });
  EXPECT_THAT(UrlsIn(history, UrlRange::Domain("none.test")), ElementsAre());
}

TEST(CrawlHistory, GoesOnWhenItsSegmentsAreCompacted) {
  const TempDirectory directory;
  std::vector<Capture> pages;
  pages.reserve(2000);
  for (int n = 0; n < 2000; ++n)
    pages.push_back(
        {fmt::format("http://a.test/{:04}", n), n, CrawlStatus::kFetchSuccess, std::to_string(n)});
  WriteCaptures(directory.Path("1"), pages);
  int segment = 1;
  const auto compact = [&] {
    WriteCaptures(directory.Path(std::to_string(segment + 1)), pages, 2);
    RemoveAll(directory.Path(std::to_string(segment++)));
  };

  CrawlHistory history = CrawlHistory::Open(directory.Path());
  CrawlHistory::Cursor cursor = history.Scan(UrlRange::Prefix(""));
  for (const Capture& page : pages) {
    const std::vector<PageVersion> versions = cursor.Next();
    ASSERT_EQ(versions.size(), 1);
    ASSERT_EQ(versions[0].url, page.url);
    if (page.time == 0 || page.time == 10) compact();
    ASSERT_EQ(history.TextOf(versions[0]), ParseText{page.body});
  }
  EXPECT_TRUE(cursor.Next().empty());
  compact();
  EXPECT_EQ(history.Versions(pages[7].url).size(), 1);
}

TEST(CrawlHistory, A304KeepsItsBodyThoughCompactionDropsIt) {
  const TempDirectory directory;
  const Capture success{"http://a.test/", 10, CrawlStatus::kFetchSuccess, "body"};
  WriteCaptures(directory.Path("1"), {success, {success.url, 20, CrawlStatus::kFetchNotModified}});
  CrawlHistory history = CrawlHistory::Open(directory.Path());
  const PageVersion unchanged = history.Versions(success.url).at(1);
  WriteCaptures(directory.Path("2"), {success});
  RemoveAll(directory.Path("1"));
  EXPECT_EQ(history.TextOf(unchanged), ParseText{"body"});
}

TEST(CrawlHistory, ReadsEveryPageOfNutchsSegments) {
  const std::string crawl = TestDataPath("nutch-golden/crawl");
  CrawlHistory history = CrawlHistory::Open(crawl);
  size_t pages = 0;
  for (const std::string& segment : ListSegments(crawl + "/segments")) {
    ForEachRecord<ParseText>(JoinPath(segment, kParseText), [&](std::string_view url, const ParseText& text) {
      std::vector<PageVersion> versions = history.Versions(url);
      std::erase_if(versions, [&](const PageVersion& version) { return version.segment != segment; });
      ASSERT_FALSE(versions.empty()) << url;
      EXPECT_EQ(versions.back().HttpStatus(), 200);
      EXPECT_EQ(history.TextOf(versions.back()), text);
      EXPECT_EQ(history.ContentOf(versions.back()).value_or(Content()).url, url);
      ++pages;
    });
  }
  EXPECT_GT(pages, 20);
}

}  // namespace
}  // namespace nuthatch
