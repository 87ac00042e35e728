#pragma once

// Searching several sets of shards as one.

#include <compare>

#include "nuthatch/search.h"
#include "searcher/engine/hit_order.h"

namespace nuthatch::searcher {

struct HitAddress {
  uint32_t shard = 0;
  uint32_t segment = 0;
  uint32_t doc = 0;

  auto operator<=>(const HitAddress&) const = default;
};

// A hit with all that decides its place.
struct RankedHit {
  HitAddress address;
  float score = 0;
  Merit merit;
  std::optional<std::string> tie;
  std::optional<std::string> site;  // Only when hits are limited by site.
};

struct Ranking {
  std::vector<RankedHit> hits;
  int64_t total = 0;
  bool total_is_exact = false;
  std::vector<std::vector<FacetCount>> facets;  // All values.
};

// What one Searcher over all the parts' shards would have ranked. Each part holds its hits from the first on;
// the result holds the request's page.
Ranking MergeRankings(const Request& request, std::vector<Ranking> parts);

// The results of a ranking, but for their hits.
Results SummaryOf(const Request& request, Ranking& ranking);

// With so few hits, another spelling may have been meant.
bool DeservesSuggestion(const Request& request, const Results& results);

// Asks how many hits `text` has in place of the request's query.
Request TrialOf(const Request& request, std::string text);

}  // namespace nuthatch::searcher
