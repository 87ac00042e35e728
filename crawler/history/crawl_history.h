#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crawler/history/fetch_scan.h"
#include "crawler/history/url_range.h"
#include "segment/records/content.h"
#include "segment/records/parse.h"
#include "segment/table.h"

namespace nuthatch {

// One fetch of a URL, whatever came of it.
struct PageVersion {
  // Which of a URL's records in a segment belong to a fetch.
  struct Place {
    size_t segment;
    int64_t fetch_time;
    CrawlStatus status;
    size_t later_alike;  // Fetches of this URL in that segment with that status.
  };

  std::string url;
  CrawlDatum fetch;  // Its fetch_time dates the version.
  std::string segment;
  Place stored;  // For a fetch_notmodified, that of the success before it.

  // Unknown if no server answered, and in old crawls.
  std::optional<int> HttpStatus() const;

  // Empty unless it is a redirect.
  std::string_view RedirectTarget() const;
};

// The last of `versions`, which are oldest first, that was fetched by `time`; null if there is none. A
// temporary failure says nothing of the page, and is passed over.
const PageVersion* VersionAt(const std::vector<PageVersion>& versions, int64_t time);

// Segments as one table, keyed by URL and time. It reads crawl_fetch through its indexes, and a body or a
// parse only when asked. It sees the segments that were fetched when it was made, or, once compaction has
// taken one of them, those that are there then. It applies none of the index's rules: a noindex page has a
// history too. Not thread-safe.
class CrawlHistory {
 public:
  // Gives the URLs of a range in byte order. The history must outlive it.
  class Cursor {
   public:
    // The next URL's versions, oldest first; empty at the end.
    std::vector<PageVersion> Next();

   private:
    friend class CrawlHistory;
    Cursor(CrawlHistory& history, UrlRange range);

    void Start();
    std::vector<PageVersion> TakeUrl();

    CrawlHistory* history_;
    std::unique_ptr<UrlRange> range_;
    std::string from_;                               // The least URL that is still to be given.
    std::shared_ptr<std::vector<FetchPart>> parts_;  // Those that the scans read.
    std::vector<FetchScan> scans_;
    std::vector<size_t> heap_;  // Of the scans that are not done.
  };

  // `path` is a crawl's directory, a directory of segments, or one segment.
  static CrawlHistory Open(const std::string& path);

  // Oldest first.
  std::vector<PageVersion> Versions(std::string_view url);

  Cursor Scan(UrlRange range) { return {*this, std::move(range)}; }

  // Each is empty if the segment does not hold that record.
  std::optional<Content> ContentOf(const PageVersion& version);
  std::optional<ParseData> ParseDataOf(const PageVersion& version);
  std::optional<ParseText> TextOf(const PageVersion& version);

 private:
  explicit CrawlHistory(std::string path);

  void ListParts();
  bool FollowCompaction();

  template <typename Record>
  std::optional<Record> Find(std::string_view table, const PageVersion& version);
  template <typename Record>
  std::optional<Record> FindAt(std::string_view table, const PageVersion& version);

  std::string path_;                   // A segment, or a directory of them.
  std::vector<std::string> segments_;  // Only grows, so that a Place keeps its meaning.
  std::shared_ptr<std::vector<FetchPart>> parts_;
  std::map<std::string, TableLookup> open_tables_;
  size_t open_parts_ = 0;
};

}  // namespace nuthatch
