#include "searcher/engine/facets.h"

#include <algorithm>

namespace nuthatch::searcher {

void FacetCounter::StartSegment(const shard::SegmentReader& segment) {
  column_ = segment.Keywords(field_);
  ordinal_counts_.assign(column_ == nullptr ? 0 : column_->dictionary.size(), 0);
}

void FacetCounter::Count(uint32_t doc) {
  if (column_ == nullptr) return;
  const auto [begin, end] = column_->ordinals.ValuesOf(doc);
  for (uint64_t i = begin; i < end; ++i) {
    const auto ordinal = static_cast<uint64_t>(column_->ordinals.ValueAt(i));
    if (ordinal >= ordinal_counts_.size()) column_->dictionary.At(ordinal);  // Throws, and names the file.
    ++ordinal_counts_[ordinal];
  }
}

void FacetCounter::FinishSegment() {
  for (size_t ordinal = 0; ordinal < ordinal_counts_.size(); ++ordinal) {
    if (ordinal_counts_[ordinal] != 0) counts_[column_->dictionary.At(ordinal)] += ordinal_counts_[ordinal];
  }
}

std::vector<FacetCount> FacetCounter::Finish() const { return CommonestFirst(counts_); }

std::vector<FacetCount> CommonestFirst(const std::map<std::string, int64_t>& counts) {
  std::vector<FacetCount> facets;
  facets.reserve(counts.size());
  for (const auto& [value, count] : counts) facets.push_back({value, count});
  std::stable_sort(facets.begin(), facets.end(),
                   [](const FacetCount& a, const FacetCount& b) { return a.count > b.count; });
  return facets;
}

}  // namespace nuthatch::searcher
