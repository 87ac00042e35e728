#include "deploy/crawl/crawl_pages.h"

#include <algorithm>

#include "base/directory.h"
#include "base/parallel.h"
#include "base/steady_read.h"
#include "base/strings.h"
#include "deploy/crawl/index_cache.h"
#include "segment/layout.h"
#include "segment/records/content.h"
#include "segment/records/crawl_datum.h"
#include "segment/records/parse.h"
#include "segment/table.h"

namespace nuthatch::deploy {
namespace {

// Each request to HDFS is mostly waiting.
constexpr size_t kRemoteLookUpsAtOnce = 8;

// The MapFile in which the URL belongs. Empty unless the table is a whole set of MapFiles.
std::string HomePart(const std::string& table, const std::string& url) {
  std::vector<std::string> parts = ListDirectory(table);
  std::erase_if(parts, [](const std::string& name) { return !name.starts_with("part-"); });
  if (parts.empty() || parts.back() != PartName(parts.size() - 1)) return {};
  std::string home = JoinPath(table, parts[HashPartition(url, parts.size())]);
  return IsDirectory(home) ? home : "";
}

MapFileIndexCache& KeptIndexes() {
  static MapFileIndexCache indexes;
  return indexes;
}

// A TableLookup opens every part, which on HDFS costs several requests for each.
template <typename Record>
std::vector<Record> ReadRecords(const std::string& table, const std::string& url) {
  if (!Exists(table)) return {};
  const std::string home = HomePart(table, url);
  if (home.empty()) return TableLookup(table, Record::kJavaClass).Find<Record>(url);
  PartReader part(JoinPath(home, "data"), Record::kJavaClass);
  part.Seek(std::max(part.Position(), KeptIndexes().Get(home)->ScanStart(url)));
  std::vector<Record> records;
  while (part.Next() && part.Key() <= url) {
    if (part.Key() == url) records.push_back(part.Read<Record>());
  }
  return records;
}

// Of the crawldb or the linkdb, which a crawl may replace at any moment.
template <typename Record>
std::optional<Record> CurrentRecord(const std::string& database, const std::string& url) {
  const std::string table = JoinPath(database, kCurrent);
  std::vector<Record> records =
      ReadSteadily([&] { return VersionOfTable(table); }, [&] { return ReadRecords<Record>(table, url); });
  return records.empty() ? std::nullopt : std::optional(std::move(records.back()));
}

// The page may be newer than the index, which would otherwise have kept out one that says noindex.
bool ForbidsACopy(const ParseData& data) {
  return !data.parse_metadata.Get(kCachingForbiddenKey).empty() ||
         data.parse_metadata.Get("robots").contains("noindex");
}

struct StoredVersion {
  std::string segment;
  size_t record;  // Among the segment's for the URL.
  int64_t fetched;
  ParseData data;
};

// The last to be fetched of those that parsed and that the crawldb does not hold back.
std::optional<StoredVersion> StandingVersion(const std::string& crawl,
                                             const std::vector<std::string>& segments,
                                             const std::string& url) {
  const auto datum = CurrentRecord<CrawlDatum>(JoinPath(crawl, "crawldb"), url);
  const int64_t* held = datum ? datum->metadata.Find<int64_t>(kHeldKey) : nullptr;
  std::vector<std::vector<ParseData>> found(segments.size());
  const auto look_up = [&](size_t i) {
    if (IsParsed(segments[i])) found[i] = ReadRecords<ParseData>(JoinPath(segments[i], kParseData), url);
  };
  ParallelFor(segments.size(), look_up, IsRemote(crawl) ? kRemoteLookUpsAtOnce : 1);

  std::optional<StoredVersion> newest;
  for (size_t number = 0; number < segments.size(); ++number) {
    std::vector<ParseData>& parses = found[number];
    for (size_t i = 0; i < parses.size(); ++i) {
      const int64_t fetched = ParseInt(parses[i].content_metadata.Get(kFetchTimeKey)).value_or(0);
      if (!parses[i].status.Succeeded() || (held != nullptr && fetched >= *held)) continue;
      if (!newest || fetched >= newest->fetched)
        newest = {segments[number], i, fetched, std::move(parses[i])};
    }
  }
  return newest;
}

std::optional<CachedPage> ReadCachedPage(const std::string& crawl, const std::vector<std::string>& segments,
                                         const std::string& url) {
  const std::optional<StoredVersion> version = StandingVersion(crawl, segments, url);
  if (!version || ForbidsACopy(version->data)) return std::nullopt;
  std::vector<Content> bodies = ReadRecords<Content>(JoinPath(version->segment, kContent), url);
  if (version->record >= bodies.size()) return std::nullopt;
  Content& content = bodies[version->record];
  const bool is_html = content.content_type.contains("html");
  if (!is_html && !content.content_type.starts_with("text/")) return std::nullopt;
  std::string charset(version->data.parse_metadata.Get("CharEncodingForConversion"));
  std::erase_if(charset, [](char c) { return !IsAsciiAlpha(c) && !IsAsciiDigit(c) && c != '-' && c != '_'; });
  return CachedPage{std::move(content.body), is_html, charset.empty() ? "utf-8" : charset, version->fetched};
}

}  // namespace

// A crawl that compacts its segments removes the old ones, once the new ones are there.
std::optional<CachedPage> FindCachedPage(const std::string& crawl, const std::string& url) {
  const std::string segments = JoinPath(crawl, "segments");
  return ReadSteadily([&] { return ListDirectory(segments); },
                      [&] { return ReadCachedPage(crawl, ListSegments(segments), url); });
}

std::vector<Link> FindInlinks(const std::string& crawl, const std::string& url) {
  return CurrentRecord<Inlinks>(JoinPath(crawl, "linkdb"), url).value_or(Inlinks()).links;
}

}  // namespace nuthatch::deploy
