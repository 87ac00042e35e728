#pragma once

#include <optional>
#include <string>

#include "base/directory.h"
#include "indexer/indexer.h"
#include "mapreduce/job.h"

namespace nuthatch {

// A crawl's crawldb and parsed segments as they are now, kept by hard links while a running crawl replaces or
// removes them. It takes no lock. Where links cannot be made, as on HDFS, it is the crawl itself.
class CrawlSnapshot {
 public:
  // The links go under `scratch`, which goes with this object.
  CrawlSnapshot(std::string crawl, const std::string& scratch);

  const std::string& Crawl() const { return crawl_; }
  const indexer::CrawlSource& Source() const { return source_; }

  // Runs a job that reads the snapshot. Throws if what it read may not have been one state of the crawl.
  Counters Read(const Job& job, JobRunner& runner, const std::string& output) const;

 private:
  bool Link();
  void Confirm() const;

  std::string crawl_;
  std::optional<ScratchDirectory> scratch_;  // None for a crawl on HDFS.
  indexer::CrawlSource source_;
  std::optional<std::string> state_in_place_;
};

// Throws unless `crawl` is a directory with segments in it.
void RequireCrawlWithSegments(const std::string& crawl);

}  // namespace nuthatch
