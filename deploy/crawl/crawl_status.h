#pragma once

#include <mutex>
#include <string>

#include "base/config.h"

namespace nuthatch::deploy {

// How a crawl stands, as JSON for the dashboard. The crawldb is scanned again only when it has changed,
// and a large one on HDFS never. Thread-safe: while one caller scans it, others get the last counts.
class CrawlStatusReader {
 public:
  CrawlStatusReader(std::string crawl, const Config& config);

  std::string Json();

 private:
  void RefreshCounts();
  void RefreshRounds();

  std::string crawl_;
  uint64_t most_scanned_bytes_;

  std::mutex scan_mutex_;
  std::pair<uint64_t, int64_t> scanned_version_;
  int64_t next_scan_at_ = 0;

  std::mutex mutex_;
  int64_t next_listing_at_ = 0;
  std::string counts_;  // Members of the JSON object.
  std::string rounds_;  // Likewise.
};

}  // namespace nuthatch::deploy
