#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "crawler/db/dedup.h"
#include "crawler/db/inject.h"
#include "crawler/fetch/fetch_report.h"

namespace nuthatch {

// The places in a crawl's directory.
struct CrawlPaths {
  explicit CrawlPaths(std::string crawl_directory);

  std::string directory;
  std::string crawldb;
  std::string linkdb;
  std::string segments;
};

struct CrawlOptions {
  std::vector<std::string> urls;
  std::optional<std::string> seeds;  // A file or a directory.
  int64_t rounds = INT64_MAX;
  std::optional<double> wait_seconds;  // When nothing is due, wait and go on instead of ending.
  int64_t round_size = 50'000;
  size_t fetch_lists = 1;
  DedupOptions dedup;

  // Brings the index up to date with the parsed segments, once the crawldb and the linkdb are.
  std::function<void(const std::vector<std::string>& segments)> index;
};

struct CrawlReport {
  InjectReport seeds;
  int64_t rounds = 0;
  FetchReport fetch;
};

// Injects, finishes what an earlier run left undone, and runs rounds until nothing is due, `rounds` are done
// or the working directory has a file `.STOP`. Indexes at the end, and now and then in a long run.
CrawlReport RunCrawlCycle(const CrawlPaths& paths, const CrawlOptions& options, const Config& config,
                          JobRunner& runner);

}  // namespace nuthatch
