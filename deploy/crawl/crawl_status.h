#pragma once

#include <mutex>
#include <string>

namespace nuthatch::deploy {

// How a crawl stands, as JSON for the dashboard. The crawldb is scanned again only when it has changed.
// Thread-safe.
class CrawlStatusReader {
 public:
  explicit CrawlStatusReader(std::string crawl) : crawl_(std::move(crawl)) {}

  std::string Json();

 private:
  std::string crawl_;
  std::mutex mutex_;
  int64_t scanned_version_ = 0;
  int64_t next_scan_at_ = 0;
  std::string counts_ = R"("statuses":[],"hosts":[],"failures":[])";
};

}  // namespace nuthatch::deploy
