#pragma once

#include <deque>
#include <optional>
#include <string>

#include "crawler/history/url_range.h"
#include "segment/hadoop/map_file.h"
#include "segment/records/crawl_datum.h"

namespace nuthatch {

// One part of a segment's crawl_fetch.
struct FetchPart {
  std::string file;
  size_t segment;
  size_t number;
  size_t of_parts;
  std::optional<MapFileIndex> index;  // Loaded on first use.
};

// The fetches of a range of URLs in one part, in order. It reads a batch at a time and keeps no file open in
// between, so any number of scans can be merged. The part and the range must outlive it.
class FetchScan {
 public:
  struct Fetch {
    std::string url;
    CrawlDatum datum;
  };

  // Leaves out the URLs that are less than `from`.
  FetchScan(FetchPart& part, const UrlRange& range, const std::string& from);

  bool Done() const { return batch_.empty(); }
  size_t Segment() const { return part_->segment; }

  // Precondition for both: !Done().
  const std::string& NextUrl() const { return batch_.front().url; }
  Fetch Take();

 private:
  void ReadBatch();

  FetchPart* part_;
  const UrlRange* range_;
  std::optional<std::string> wanted_;  // The least key that may still be of use.
  std::deque<Fetch> batch_;
};

}  // namespace nuthatch
