#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace nuthatch {

class Config;
class JobRunner;

inline constexpr int64_t kMaxFetchLists = 1000;

struct GenerateOptions {
  int64_t top_n = INT64_MAX;  // For each segment.
  size_t segments = 1;
  size_t fetchers = 1;
  int64_t add_days = 0;
  bool filter = true;
  bool force = false;
  std::optional<int64_t> run_start;  // See Selector.
};

struct GenerateReport {
  std::vector<std::string> segments;  // Empty if nothing was due.
  int64_t urls = 0;
};

// Makes segments of the best URLs that are due and in scope. Each has a fetch list for each fetcher, and a
// host is in one list only.
GenerateReport Generate(const std::string& crawldb, const std::string& segments_directory,
                        const GenerateOptions& options, const Config& config, JobRunner& runner);

}  // namespace nuthatch
