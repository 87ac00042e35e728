#include "searcher/ranking.h"

#include <algorithm>

#include "searcher/engine/facets.h"

namespace nuthatch::searcher {

Ranking MergeRankings(const Request& request, std::vector<Ranking> parts) {
  Ranking all{.total_is_exact = true};
  std::vector<std::map<std::string, int64_t>> facets(request.facets.size());
  for (Ranking& part : parts) {
    std::move(part.hits.begin(), part.hits.end(), std::back_inserter(all.hits));
    all.total += part.total;
    all.total_is_exact &= part.total_is_exact;
    for (size_t i = 0; i < std::min(facets.size(), part.facets.size()); ++i) {
      for (const auto& [value, count] : part.facets[i]) facets[i][value] += count;
    }
  }
  for (const auto& counts : facets) all.facets.push_back(CommonestFirst(counts));

  std::sort(all.hits.begin(), all.hits.end(), [](const RankedHit& a, const RankedHit& b) {
    if (a.merit != b.merit) return a.merit > b.merit;
    return a.tie != b.tie ? WinsTie(a.tie, b.tie) : a.address < b.address;
  });
  if (request.hits_per_site > 0) {
    LimitEachKey(all.hits, request.hits_per_site, [](const RankedHit& hit) { return hit.site; });
  }
  const int64_t ranked = request.count > 0 ? int64_t{request.offset} + request.count : 0;
  const int64_t counted = request.raw ? 0 : kCountedMatches;
  const bool counts_all = request.exact_total || !request.facets.empty() || std::ssize(all.hits) < ranked;
  if (!all.total_is_exact || (!counts_all && (counted <= ranked || all.total > counted))) {
    all.total = std::max(ranked, counted);
    all.total_is_exact = false;
  }
  all.hits.resize(std::min(std::ssize(all.hits), ranked));
  all.hits.erase(all.hits.begin(),
                 all.hits.begin() + std::min<int64_t>(std::ssize(all.hits), request.offset));
  return all;
}

Results SummaryOf(const Request& request, Ranking& ranking) {
  Results results{.total = ranking.total, .total_is_exact = ranking.total_is_exact};
  for (size_t i = 0; i < ranking.facets.size(); ++i) {
    ranking.facets[i].resize(std::min<size_t>(ranking.facets[i].size(), std::max(request.facet_size, 0)));
    results.facets.push_back({request.facets[i], std::move(ranking.facets[i])});
  }
  return results;
}

bool DeservesSuggestion(const Request& request, const Results& results) {
  constexpr int64_t kFewHits = 2;
  return request.suggest && !request.raw && !results.partial() && results.total_is_exact &&
         results.total <= kFewHits;
}

Request TrialOf(const Request& request, std::string text) {
  return {.query = std::move(text),
          .clauses = request.clauses,
          .filters = request.filters,
          .fields = request.fields,
          .any_word = request.any_word,
          .count = 0,
          .snippets = false,
          .suggest = false};
}

}  // namespace nuthatch::searcher
