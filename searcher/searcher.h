#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/config.h"
#include "searcher/engine/engine.h"
#include "searcher/open_shard.h"
#include "searcher/query_error.h"
#include "searcher/ranking.h"
#include "searcher/settings.h"

namespace nuthatch::searcher {

// A request that has been parsed, expanded and weighed for one Searcher.
struct PreparedQuery {
  Request request;
  Survey survey;
  Plan plan;
  Deadline deadline;
};

// Answers queries from shards on this disk. Cheap to make, and thread-safe. A request that cannot be answered
// throws QueryError.
class Searcher {
 public:
  Searcher(ShardSet shards, const Config& config);

  [[nodiscard]] const ShardSet& shards() const { return shards_; }
  [[nodiscard]] const shard::Manifest& manifest() const { return *shards_.manifest; }

  [[nodiscard]] Results Search(const Request& request) const;

  // Up to `count` ways to finish the last word of `text`, each with the words before it; the likeliest first.
  [[nodiscard]] std::vector<std::string> Complete(std::string_view text, size_t count) const;

  // The phases of Search. To search several machines as one, add up the surveys that each prepares alone,
  // prepare again with the sum, merge what each ranks (ranking.h), and describe only the winners.
  [[nodiscard]] PreparedQuery Prepare(const Request& request, const Survey* whole = nullptr) const;
  // For Describe alone, from the plan of an earlier Prepare.
  [[nodiscard]] PreparedQuery Resume(const Request& request, Plan plan) const {
    return {
        .request = request, .plan = std::move(plan), .deadline = Deadline::clock::now() + settings_.timeout};
  }
  [[nodiscard]] Ranking RankPart(const PreparedQuery& query) const;
  [[nodiscard]] std::vector<Hit> Describe(const PreparedQuery& query,
                                          std::span<const RankedHit> winners) const;

  // The expansions and statistics of a ranked query, with words' forms from elsewhere.
  [[nodiscard]] Survey SurveyWith(const Request& request, FormsSource forms) const;

  // Another spelling of the query that may be worth a trial; empty if there is none.
  [[nodiscard]] std::string Respell(const PreparedQuery& query) const;

 private:
  [[nodiscard]] Query ParseText(std::string_view text) const;
  [[nodiscard]] Plan PlanOf(const Request& request, Expander& expander) const;
  [[nodiscard]] Plan WithSignals(Plan plan, const Survey& survey) const;
  [[nodiscard]] Ranking Rank(const PreparedQuery& query, bool is_part) const;
  [[nodiscard]] DocAddress Locate(const HitAddress& address) const;
  [[nodiscard]] std::string DidYouMean(const PreparedQuery& query, int64_t total) const;

  ShardSet shards_;
  std::vector<const shard::SegmentReader*> segments_;
  std::vector<HitAddress> segment_addresses_;  // Of each segment's first document.
  Settings settings_;
  Engine engine_;
};

}  // namespace nuthatch::searcher
