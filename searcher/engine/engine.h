#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nuthatch/search.h"
#include "searcher/engine/hit_order.h"
#include "searcher/engine/plan.h"
#include "searcher/engine/statistics.h"

namespace nuthatch::searcher {

class SearchedSegment;

// Keeps the best `limit` hits for each value of a sorted doc values field, and all hits without a value.
struct KeyLimit {
  std::string field;
  int32_t limit = 1;
};

// Which of the duplicates that are hidden for a page on another host a search finds.
enum class Copies : uint8_t {
  kNone,
  kOnOtherSites,  // Not those on the "www." name of that host.
  kAll,
};

struct SearchRequest {
  int32_t offset = 0;
  int32_t count = 10;
  // A sorted doc values field whose lesser value wins a tie. Empty: the earlier segment and document.
  std::string tie_field;
  std::optional<SortOrder> sort;
  std::optional<KeyLimit> key_limit;
  bool exact_total = false;
  int64_t count_up_to = 0;                // Without exact_total, matches are still counted up to this many.
  std::vector<std::string> facet_fields;  // Sorted doc values fields, counted over all matches.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  Copies copies = Copies::kNone;
};

struct DocAddress {
  int32_t segment = 0;  // Index into the engine's segments.
  int32_t doc = 0;

  bool operator==(const DocAddress&) const = default;
};

struct ScoredDoc {
  DocAddress address;
  float score = 0;
  Merit merit;
};

struct TopDocs {
  std::vector<ScoredDoc> hits;
  int64_t total = 0;  // Matches before key_limit; a lower bound unless total_is_exact.
  bool total_is_exact = false;
  std::vector<std::vector<FacetCount>> facets;  // For each facet field all values: by count, then value.
};

// Runs plans over a fixed list of segments, of one shard or of many. Thread-safe.
class Engine {
 public:
  // The segments must outlive the engine. Those with accelerators among their side files search faster.
  explicit Engine(std::vector<const SearchedSegment*> segments) : segments_(std::move(segments)) {}

  // The counts that Weigh needs for `plan`, over these segments.
  Statistics Gather(const Plan& plan, StatisticsScope scope) const;

  // Precondition: `plan` has been weighed, if any hits are wanted. Throws UsageError past the deadline.
  TopDocs Search(const Plan& plan, const SearchRequest& request) const;

  // Empty when the document does not match.
  std::optional<Explanation> Explain(const Plan& plan, DocAddress address) const;

 private:
  std::vector<const SearchedSegment*> segments_;
};

}  // namespace nuthatch::searcher
