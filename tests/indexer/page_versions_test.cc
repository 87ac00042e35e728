#include <gtest/gtest.h>

#include <map>

#include "base/config.h"
#include "crawler/url/scope.h"
#include "indexer/indexer.h"
#include "indexer/page_standing.h"
#include "mapreduce/embedded_runner.h"
#include "segment/layout.h"
#include "segment/segment_writer.h"
#include "shard/id_lookup.h"
#include "tests/support/files.h"

namespace nuthatch::indexer {
namespace {

constexpr const char* kPage = "http://a.test/page";

// A crawl that is written record by record.
class PageVersions : public testing::Test {
 protected:
  // Each fetch gets a segment whose name sorts before the last one's.
  void Fetch(CrawlStatus status, int64_t time, const std::string& title = "", const std::string& url = kPage,
             const Metadata& parse_metadata = {}) {
    segments_.push_back(crawl_.Path("segments/" + std::to_string(99 - segments_.size())));
    PageRecords records;
    records.AddFetch(url, {.status = status, .fetch_time = time});
    if (status == CrawlStatus::kFetchSuccess) {
      records.AddParseData(url, {.title = title, .parse_metadata = parse_metadata});
      records.AddParseText(
          url, {title + " has one two three four five six seven eight nine ten and then some more words"});
    }
    SegmentWriter writer(segments_.back(), {});
    writer.Append(records.Bytes());
    writer.Commit();
    db_.try_emplace(url, CrawlDatum{.status = CrawlStatus::kDbFetched});
  }

  IndexReport Index() {
    const std::string table = crawl_.Path("crawldb/current");
    RemoveAll(table);
    CreateDirectories(table);
    MapFileWriter part(JoinPath(table, PartName(0)), CrawlDatum::kJavaClass, Compression::kNone);
    for (const auto& [url, datum] : db_) part.Append(url, Encode(datum));
    part.Close();
    const Config config;
    EmbeddedRunner runner(config);
    IndexSettings settings = IndexSettings::From(config, crawl_.Path("index"));
    settings.shards = shards_;
    return IndexCrawl({.crawldb = crawl_.Path("crawldb"), .segments = segments_}, settings, config, runner);
  }

  std::string AfterIndexing(std::string_view field) {
    Index();
    const shard::IndexReader index(crawl_.Path());
    const std::optional<shard::FoundDocument> found = FindDocument(index, kPage);
    if (!found) return "none";
    shard::StoredDocument document = found->segment->Document(found->doc);
    return document.Read(*document.Find(field));
  }

  // An index that is kept up must agree with one made from nothing.
  void ExpectTitle(const std::string& title) {
    EXPECT_EQ(AfterIndexing("title"), title);
    RemoveAll(crawl_.Path("index"));
    EXPECT_EQ(AfterIndexing("title"), title);
  }

  TempDirectory crawl_;
  std::vector<std::string> segments_;
  std::map<std::string, CrawlDatum> db_;
  size_t shards_ = 1;
};

TEST_F(PageVersions, GoByFetchTimeAndSurviveNotModified) {
  Fetch(CrawlStatus::kFetchSuccess, 20, "Second");
  Fetch(CrawlStatus::kFetchSuccess, 30, "Third");
  Fetch(CrawlStatus::kFetchSuccess, 10, "First");
  ExpectTitle("Third");
  Fetch(CrawlStatus::kFetchNotModified, 40);
  ExpectTitle("Third");
  Fetch(CrawlStatus::kFetchGone, 50);
  ExpectTitle("none");
  Fetch(CrawlStatus::kFetchNotModified, 60);
  ExpectTitle("Third");
}

TEST_F(PageVersions, OfOneSegmentKeepTheirOwnTextsThroughAShuffle) {
  segments_ = {crawl_.Path("segments/1")};
  SegmentWriter writer(segments_[0], {});
  // Titles and texts sort in opposite orders.
  for (const auto& [time, title, text] :
       {std::tuple(10, "A", "yesterday"), std::tuple(20, "B", "right now")}) {
    ParseData data{.title = title};
    data.content_metadata.Set(kFetchTimeKey, std::to_string(time));
    PageRecords records;
    records.AddFetch(kPage, {.status = CrawlStatus::kFetchSuccess, .fetch_time = time});
    records.AddParseData(kPage, data);
    records.AddParseText(kPage, {text});
    writer.Append(records.Bytes());
  }
  writer.Commit();
  db_[kPage].status = CrawlStatus::kDbFetched;
  shards_ = 9;  // Too many to read a table in place.
  EXPECT_EQ(AfterIndexing("title"), "B");
  EXPECT_EQ(AfterIndexing("content"), "right now");
}

TEST_F(PageVersions, TheOneBeforeAHoldStandsUntilItIsLifted) {
  Fetch(CrawlStatus::kFetchSuccess, 10, "Good");
  Fetch(CrawlStatus::kFetchSuccess, 20, "Maintenance");
  ExpectTitle("Maintenance");
  db_[kPage].metadata.Set(kHeldKey, int64_t{20});
  ExpectTitle("Good");
  db_[kPage].metadata.Erase(kHeldKey);
  ExpectTitle("Maintenance");

  Fetch(CrawlStatus::kFetchGone, 30);
  db_[kPage].status = CrawlStatus::kDbGone;
  db_[kPage].metadata.Set(kHeldKey, int64_t{20});
  db_[kPage].metadata.Set(kNoIndexKey, int64_t{20});
  ExpectTitle("Good");
  db_[kPage].metadata.Erase(kHeldKey);
  ExpectTitle("none");
}

TEST_F(PageVersions, AnUnchangedOneIsNotReadAndPublishesNothing) {
  Fetch(CrawlStatus::kFetchSuccess, 10, "Same");
  const uint64_t generation = Index().generation;
  Fetch(CrawlStatus::kFetchSuccess, 20, "Same");
  EXPECT_EQ(Index().generation, generation);

  const std::string texts = PartFiles(JoinPath(segments_.back(), kParseText))[0];
  RemoveAll(JoinPath(ParentPath(texts), ".data.crc"));
  std::string bytes = ReadFile(texts);
  WriteFile(texts, bytes.replace(bytes.size() - 20, 20, 20, '\xFF'));
  const IndexReport report = Index();
  EXPECT_EQ(report.unchanged, 1);
  EXPECT_EQ(report.generation, generation);
  RemoveAll(crawl_.Path("index"));
  EXPECT_NE(ErrorOf([&] { Index(); }).find(texts), std::string::npos);
}

TEST_F(PageVersions, EachUrlHasAStanding) {
  Metadata sitemap;
  sitemap.Set(kSitemapKey, "");
  Fetch(CrawlStatus::kFetchSuccess, 10, "Map", "http://a.test/map.xml", sitemap);
  for (const char* url : {kPage, "https://a.test/page", "https://www.a.test/page", "https://b.test/a-copy"}) {
    Fetch(CrawlStatus::kFetchSuccess, 10, "Same", url);
  }
  Index();
  const auto standing = [&](const char* url) { return FindPageStanding(crawl_.Path(), url); };
  EXPECT_EQ(standing("https://a.test/page").Describe(), "indexed in shard-0");
  EXPECT_EQ(standing(kPage).winner, "https://a.test/page");
  EXPECT_FALSE(standing(kPage).is_found_by_site);
  EXPECT_TRUE(standing("https://www.a.test/page").is_found_by_site);
  EXPECT_TRUE(standing("https://b.test/a-copy").is_found_by_site);
  EXPECT_EQ(standing("http://a.test/map.xml").Describe(), "not in the index (sitemaps or feeds)");
  EXPECT_EQ(standing("http://a.test/other").kind, PageStanding::Kind::kAbsent);
  crawl_.Write("removed.txt", "prefix http://b.test/\n");
  EXPECT_EQ(standing("https://b.test/a-copy").Describe(),
            "taken down by nutch remove (prefix http://b.test/)");
}

TEST_F(PageVersions, OutOfScopeOnesGoUnlessImported) {
  Fetch(CrawlStatus::kFetchSuccess, 10, "Page");
  ExpectTitle("Page");
  const Config config;
  Scope scope = Scope::ForNewCrawl(config);
  scope.AddSeed("http://b.test/");
  crawl_.Write("crawldb/scope", scope.Serialize());
  ExpectTitle("none");
  db_[kPage].metadata.Set(kImportedKey, std::string());
  ExpectTitle("Page");
}

}  // namespace
}  // namespace nuthatch::indexer
