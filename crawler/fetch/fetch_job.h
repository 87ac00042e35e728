#pragma once

#include <string>

#include "crawler/fetch/fetcher.h"
#include "mapreduce/job.h"

namespace nuthatch {

// Does what Fetcher::FetchSegment does as a job, with a task for each fetch list. Of `options`, `meanwhile`
// and `task` have no effect. A killed job keeps no page.
FetchReport RunFetchJob(const std::string& segment, const RoundOptions& options, const Config& config,
                        JobRunner& runner);

// Fetches segments where they lie: in this process, or on HDFS as jobs.
class SegmentFetcher {
 public:
  // The segments will be on the file system of `place`. The rest is as for Fetcher; the references must
  // outlive this.
  SegmentFetcher(const std::string& place, const Config& config, JobRunner& runner,
                 std::string spill_directory = {});

  FetchReport Fetch(const std::string& segment, const RoundOptions& options = {}) {
    return local_ ? local_->FetchSegment(segment, options) : RunFetchJob(segment, options, config_, runner_);
  }

 private:
  const Config& config_;
  JobRunner& runner_;
  std::optional<Fetcher> local_;
};

// How many fetch lists suit a round of a crawldb on a cluster, if the last had this many sites.
size_t UsualFetchLists(const std::string& crawldb, int64_t sites);

}  // namespace nuthatch
