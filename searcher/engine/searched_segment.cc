#include "searcher/engine/searched_segment.h"

#include <algorithm>
#include <array>

#include "searcher/accel/cells.h"

namespace nuthatch::searcher {
namespace {

// Rarer terms are quick to count again, and too many to remember.
constexpr int32_t kMinRememberedDocFreq = 128;

FieldStatistics CountLiveLengths(std::span<const uint8_t> norms, const shard::LiveDocs& live) {
  if (norms.empty()) return {live.live_count(), live.live_count()};
  static constexpr auto kLengths = [] {
    std::array<uint32_t, 256> lengths{};
    for (size_t norm = 0; norm < lengths.size(); ++norm) lengths[norm] = shard::NormToLength(norm);
    return lengths;
  }();
  // Each `nutch search` pays for this, so the few deleted documents are taken off afterwards.
  FieldStatistics statistics;
  const auto add = [&](uint8_t norm, int64_t sign) {
    statistics.doc_count += norm != 0 ? sign : 0;
    statistics.total_length += sign * kLengths[norm];
  };
  for (const uint8_t norm : norms) add(norm, 1);
  for (uint32_t range = 0; range < live.words().size(); ++range) {
    ForEachLane(~live.words()[range] & ExistingLanes(live.max_doc(), range),
                [&](uint32_t lane) { add(norms[range * kLanes + lane], -1); });
  }
  return statistics;
}

std::vector<float> GreatestOfEach64(std::span<const float> values, size_t count) {
  std::vector<float> greatest(count);
  for (size_t first = 0; first < values.size(); first += kLanes) {
    const std::span run = values.subspan(first, std::min<size_t>(kLanes, values.size() - first));
    greatest[first / kLanes] = *std::max_element(run.begin(), run.end());
  }
  return greatest;
}

}  // namespace

const shard::LiveDocs& SearchedSegment::Findable(Copies copies) const {
  using shard::DocState;
  const std::span<const DocState> states = reader_.states();
  if (copies == Copies::kNone || states.empty()) return reader_.live_docs();
  const std::lock_guard lock(mutex_);
  const auto [found, is_new] = findable_.try_emplace(copies, max_doc());
  for (uint32_t doc = 0; is_new && doc < states.size(); ++doc) {
    const bool is_found = states[doc] == DocState::kLive || states[doc] == DocState::kCopy ||
                          (states[doc] == DocState::kWwwCopy && copies == Copies::kAll);
    if (!is_found) found->second.Delete(doc);
  }
  return found->second;
}

FieldStatistics SearchedSegment::StatisticsOf(const shard::FieldTerms& field, StatisticsScope scope) const {
  if (scope == StatisticsScope::kLucene) return {field.doc_count(), field.sum_total_term_freq()};
  const std::lock_guard lock(mutex_);
  if (const auto known = live_fields_.find(&field); known != live_fields_.end()) return known->second;
  return live_fields_[&field] = CountLiveLengths(reader_.Norms(field.info().name), reader_.live_docs());
}

int64_t SearchedSegment::DocFreq(const shard::FieldTerms& field, const std::string& term,
                                 StatisticsScope scope) const {
  const std::optional<shard::TermInfo> info = field.Find(term);
  if (!info) return 0;
  const shard::LiveDocs& live = reader_.live_docs();
  if (scope == StatisticsScope::kLucene || live.deleted_count() == 0) return info->doc_freq;

  const bool is_common = info->doc_freq >= kMinRememberedDocFreq;
  if (is_common) {
    const std::lock_guard lock(mutex_);
    if (const auto known = live_doc_freqs_.find(info->docs_offset); known != live_doc_freqs_.end())
      return known->second;
  }
  Postings postings;
  ReadPostings(field, *info, postings);
  const int64_t count = std::count_if(postings.docs.begin(), postings.docs.end(),
                                      [&](int32_t doc) { return live.IsLive(doc); });
  if (is_common) {
    const std::lock_guard lock(mutex_);
    live_doc_freqs_[info->docs_offset] = count;
  }
  return count;
}

const SearchedSegment::LinkCeilings& SearchedSegment::link_ceilings() const {
  std::call_once(links_surveyed_, [&] {
    const size_t windows = size_t{CellCount(max_doc(), kZoneShift)} * kLanes;
    link_ceilings_.ranges = GreatestOfEach64(reader_.link_scores(), windows * kLanes);
    link_ceilings_.windows = GreatestOfEach64(link_ceilings_.ranges, windows);
  });
  return link_ceilings_;
}

}  // namespace nuthatch::searcher
