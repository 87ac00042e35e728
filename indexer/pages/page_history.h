#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "indexer/indexer.h"
#include "indexer/pages/page_document.h"
#include "mapreduce/job.h"
#include "segment/records/crawl_datum.h"

namespace nuthatch::indexer {

// Whether a status in the crawldb says that the URL has no page.
bool MeansNoPage(CrawlStatus status);

// The page job's inputs. Copyable, and plain enough for SetTasks, which spares each task a look at every
// segment.
struct PageInputs {
  enum class Table { kCatalog, kNotebook, kCrawlDb, kFetches, kLinkDb, kData, kText, kBodies };

  struct Origin {
    Table table;
    size_t segment;
  };

  struct Segment {
    std::string path;
    bool is_imported;
    uint64_t stamp;  // Of its parse and the settings.
  };

  // `catalog` is the table of the index's PageEntries, and `notebook` that of the last run. Either may be
  // empty or missing. The segments must be parsed. `settings` is a hash of all else that shapes a document.
  PageInputs(const std::string& catalog, const std::string& notebook, const CrawlSource& source,
             uint64_t settings);
  PageInputs() = default;

  std::string Serialize() const;
  static PageInputs Deserialize(std::string_view bytes);

  std::vector<JobInput> inputs;
  std::vector<Origin> origins;  // Of each input.
  std::vector<Segment> segments;
};

// All that the inputs say of one URL. Fetches that the crawldb holds back count for nothing.
class PageHistory {
 public:
  // Reads the small records. Both arguments must outlive the history.
  PageHistory(const PageInputs& inputs, Values& values);

  // Whether the segments have a body that may be newer than the indexed one.
  bool HasVersion() const { return newest_.has_value(); }
  // Whether the indexed document was made from that version, the same anchors and the same settings.
  bool IsAsIndexed() const;
  bool IsHeld() const { return held_ != INT64_MAX; }
  bool IsImported() const { return is_imported_ || (db && db->metadata.Has(kImportedKey)); }
  bool IsGone() const;
  // Whether a fetch after that time found a noindex.
  bool HasNoIndexAfter(int64_t fetched) const;

  const PageStamp& stamp() const { return stamp_; }

  // The newest version that parsed, unless the indexed one is newer, without its text. Call once.
  std::optional<ParsedPage> ReadVersion();
  // Completes that version.
  void ReadText(ParsedPage& page);
  const PageInputs::Segment& SegmentOfVersion() const { return inputs_.segments[version_segment_]; }

  std::optional<PageEntry> indexed;
  std::optional<CrawlDatum> db;

 private:
  // One segment's successful fetches.
  struct Fetches {
    int64_t newest = INT64_MIN;  // Of those that are not held back.
    size_t count = 0;
  };

  bool IsAt(PageInputs::Table table) const { return has_value_ && origin().table == table; }
  const PageInputs::Origin& origin() const { return inputs_.origins[values_.Input()]; }
  void Advance() { has_value_ = values_.Next(); }

  void ReadFetch();
  void ReadInlinks();
  // No older version may replace the indexed one.
  int64_t OldestWanted() const;

  const PageInputs& inputs_;
  Values& values_;
  bool has_value_;

  int64_t held_ = INT64_MAX;
  int64_t answered_ = INT64_MIN;  // When a fetch last brought the page or found it not modified.
  int64_t went_ = INT64_MIN;      // When a fetch last found it gone or moved.
  bool is_imported_ = false;
  std::map<size_t, Fetches> fetches_;  // By segment.
  std::optional<int64_t> newest_;
  PageStamp stamp_;
  std::vector<Link> inlinks_;
  size_t version_segment_ = 0;
  size_t version_record_ = 0;  // Among that segment's for the URL.
};

}  // namespace nuthatch::indexer
