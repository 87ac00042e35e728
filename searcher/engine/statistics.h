#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "searcher/engine/plan.h"

namespace nuthatch::searcher {

enum class StatisticsScope {
  kLucene,  // As the segments record them: deleted documents count.
  kLive,    // Live documents only, with lengths taken from norms, so that layout never matters.
};

struct FieldStatistics {
  int64_t doc_count = 0;
  int64_t total_length = 0;
};

// The counts that one plan's BM25 needs. Those of disjoint sets of shards add up.
struct Statistics {
  std::map<std::string, FieldStatistics> fields;
  std::map<std::pair<std::string, std::string>, int64_t> doc_freqs;  // By field and term.

  void Add(const Statistics& other);
};

// Sets idf and average_length in every leaf of `plan`.
void Weigh(const Statistics& statistics, Plan& plan);

}  // namespace nuthatch::searcher
