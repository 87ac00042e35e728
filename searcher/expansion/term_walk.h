#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "searcher/engine/statistics.h"
#include "shard/lucene/terms_reader.h"

namespace nuthatch::shard {
class SegmentReader;
}

namespace nuthatch::searcher {

using SegmentList = std::span<const shard::SegmentReader* const>;
using Deadline = std::chrono::steady_clock::time_point;

// Finds terms of one field in each segment in turn, so a term may be visited once for each segment. Throws
// QueryError once the deadline has passed.
class TermWalk {
 public:
  TermWalk(SegmentList segments, std::string_view field, Deadline deadline)
      : segments_(segments), field_(field), deadline_(deadline) {}

  // Visits the terms from `first` on, until `visit` returns false.
  void From(std::string_view first, const std::function<bool(shard::TermsCursor&)>& visit);

  // Visits the terms that at most `max_edits` edits turn into `word`. An edit inserts, deletes or replaces
  // a character, or swaps two neighbours. With kLive, only terms that a live document holds.
  void Near(std::string_view word, int max_edits, StatisticsScope scope,
            const std::function<void(std::string_view term, int edits)>& visit);

 private:
  SegmentList segments_;
  std::string_view field_;
  Deadline deadline_;
  uint32_t steps_ = 0;
};

// Visits each term that begins with `prefix` once, in order, with the sum of its document frequencies over
// the segments and fields. Throws as a TermWalk does.
void ForEachContinuation(SegmentList segments, std::span<const std::string> fields, std::string_view prefix,
                         Deadline deadline, const std::function<void(std::string_view, int64_t)>& visit);

}  // namespace nuthatch::searcher
