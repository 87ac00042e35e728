#pragma once

#include <optional>
#include <string>

#include "crawler/db/selector.h"
#include "crawler/parse/segment_job.h"

namespace nuthatch {

// See RoundOptions. A moment is in milliseconds since 1970, and a length of time in microseconds.
struct FetchTaskSettings {
  std::string segment;
  SegmentTables tables;
  std::string crawldb;
  std::optional<CrawlRun> run;
  int64_t time_limit_at = 0;  // fetcher.timelimit.mins
  int64_t deadline_at = 0;
  int64_t longest = 0;
  bool may_roll_over = false;
  int64_t pause = 0;
};

// Each of the job's inputs is a fetch list, which one mapper fetches. The reducers write the tables.
void SetFetchTasks(Job& job, const Config& config, const FetchTaskSettings& settings);

}  // namespace nuthatch
