#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch {

class Config;
class JobRunner;

struct DedupOptions {
  enum class Group { kNone, kHost, kDomain };
  enum class Criterion { kScore, kHttpsOverHttp, kFetchTime, kUrlLength };

  // Each takes the words of the command line, and throws a UsageError for others.
  void SetGroup(std::string_view word);
  void SetOrder(std::string_view words);

  Group group = Group::kNone;  // Only pages in the same one are compared.
  std::vector<Criterion> order = {Criterion::kScore, Criterion::kHttpsOverHttp, Criterion::kFetchTime,
                                  Criterion::kUrlLength};
};

struct DedupReport {
  int64_t duplicates = 0;  // In all, after the job.
  int64_t marked = 0;
  int64_t restored = 0;
};

// Of pages with the same signature, marks all but the best as duplicates. A duplicate that is now the best
// becomes a fetched page again.
DedupReport Deduplicate(const std::string& crawldb, const DedupOptions& options, const Config& config,
                        JobRunner& runner);

}  // namespace nuthatch
