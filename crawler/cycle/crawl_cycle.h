#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "crawler/cycle/crawl_paths.h"
#include "crawler/db/dedup.h"
#include "crawler/db/inject.h"
#include "crawler/db/loss_guard.h"
#include "crawler/fetch/fetch_report.h"

namespace nuthatch {

struct CrawlOptions {
  std::vector<std::string> urls;
  std::optional<std::string> seeds;     // A file or a directory.
  std::optional<std::string> sitemaps;  // Likewise.
  int64_t rounds = INT64_MAX;
  std::optional<double> wait_seconds;   // When nothing is due, wait and go on instead of ending.
  std::optional<double> limit_seconds;  // For fetching.
  bool refresh = false;                 // In the first run.
  bool fetch = true;
  bool fetch_imported = false;
  std::vector<std::string> confirmed;  // See GuardOptions.
  std::optional<int64_t> round_size;
  std::optional<size_t> fetch_lists;
  DedupOptions dedup;

  // Brings the index up to date with a crawldb and the parsed segments, once the linkdb is. In mid-run it is
  // called on another thread, with a copy of the crawldb.
  std::function<void(const std::string& crawldb, const std::vector<std::string>& segments)> index;
};

struct CrawlReport {
  InjectReport seeds;
  int64_t rounds = 0;
  int64_t imports = 0;  // Segments.
  FetchReport fetch;
  int64_t over_limit = 0;  // URLs.
  GuardReport guard;
  std::string shortfall;  // What the time limit left undone, as whole lines.

  std::string Describe() const;
};

// Injects, takes in imports, finishes what an earlier run left undone, and runs rounds until nothing is due,
// `rounds` are done, time is up or the working directory has a file `.STOP`. Indexes at the end, and now and
// then in a long run.
CrawlReport RunCrawlCycle(const CrawlPaths& paths, const CrawlOptions& options, const Config& config,
                          JobRunner& runner);

}  // namespace nuthatch
