#pragma once

#include <map>
#include <string>
#include <vector>

#include "searcher/engine/engine.h"
#include "shard/segment_reader.h"

namespace nuthatch::searcher {

// Counts one keyword field's values: by ordinal within a segment, then by text.
// Call order: (StartSegment Count* FinishSegment)* Finish.
class FacetCounter {
 public:
  explicit FacetCounter(std::string field) : field_(std::move(field)) {}

  void StartSegment(const shard::SegmentReader& segment);
  void Count(uint32_t doc);
  void FinishSegment();

  // By count, then value.
  std::vector<FacetCount> Finish() const;

 private:
  std::string field_;
  const shard::KeywordColumn* column_ = nullptr;
  std::vector<uint32_t> ordinal_counts_;
  std::map<std::string, int64_t> counts_;
};

// By count, then by value.
std::vector<FacetCount> CommonestFirst(const std::map<std::string, int64_t>& counts);

}  // namespace nuthatch::searcher
