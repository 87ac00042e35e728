#include "searcher/searcher.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/clock.h"
#include "base/strings.h"
#include "searcher/hit_reader.h"
#include "searcher/planning/engine_request.h"
#include "searcher/planning/filters.h"
#include "searcher/planning/planners.h"
#include "searcher/suggest/suggester.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::searcher {
namespace {

// With more hits than this the query is taken to be spelt as meant.
constexpr int64_t kFewHits = 2;

std::vector<const shard::SegmentReader*> SegmentsOf(const shard::IndexReader& index) {
  std::vector<const shard::SegmentReader*> segments;
  for (const auto& shard : index.shards()) {
    for (const auto& segment : shard->segments()) segments.push_back(segment.get());
  }
  return segments;
}

Plan Signalled(Plan child, decltype(SignalPlan::signal) signal, float factor) {
  SignalPlan plan{.signal = std::move(signal), .factor = factor};
  plan.child.push_back(std::move(child));
  return {std::move(plan)};
}

bool OnlyExcludes(const Query& query) {
  const std::vector<Query>& clauses = std::get<GroupQuery>(query.node).clauses;
  return std::all_of(clauses.begin(), clauses.end(),
                     [](const Query& clause) { return clause.occur == Occur::kMustNot; });
}

}  // namespace

Searcher::Searcher(const std::string& path, const Config& config)
    : index_(path),
      segments_(SegmentsOf(index_)),
      settings_(Settings::From(config, manifest().schema)),
      engine_(segments_) {
  if (manifest().analyzer > shard::kAnalyzerVersion) {
    throw Error(fmt::format("{} was indexed with analyzer version {}, which needs a newer release", path,
                            manifest().analyzer));
  }
}

Results Searcher::Search(const Request& request) const {
  const Stopwatch stopwatch;
  const PreparedQuery query = Prepare(request);
  TopDocs top = Rank(query);
  Results results{
      .total = top.total, .total_is_exact = top.total_is_exact, .hits = Describe(query, top.hits)};
  for (size_t i = 0; i < top.facets.size(); ++i) {
    top.facets[i].resize(std::min<size_t>(top.facets[i].size(), request.facet_size));
    results.facets.push_back({request.facets[i], std::move(top.facets[i])});
  }
  if (!request.raw && top.total_is_exact && top.total <= kFewHits)
    results.did_you_mean = DidYouMean(query, top.total);
  results.took_micros = stopwatch.Micros();
  return results;
}

std::vector<std::string> Searcher::Complete(std::string_view text, size_t count) const {
  return Suggester(segments_, engine_, settings_, Deadline::clock::now() + settings_.timeout)
      .Complete(text, count);
}

PreparedQuery Searcher::Prepare(const Request& request, const Survey* whole) const {
  PreparedQuery query{.request = request, .deadline = Deadline::clock::now() + settings_.timeout};
  Survey& survey = query.survey;
  if (whole != nullptr) survey = *whole;
  const shard::Schema& schema = manifest().schema;
  const StatisticsScope scope = request.raw ? StatisticsScope::kLucene : StatisticsScope::kLive;
  Expander expander(segments_, scope, settings_.max_terms, query.deadline, survey.expansions);

  if (request.raw) {
    if (Trim(request.query).empty()) return query;
    query.plan = PlanRawQuery(ParseStrictQuery(request.query), schema, expander);
    if (whole == nullptr) survey.statistics = engine_.Gather(query.plan, scope);
    Weigh(survey.statistics, query.plan);
    return query;
  }

  Plan text_plan = PlanRankedQuery(ParseText(request.query), request.any_word, schema, settings_, expander);
  if (whole == nullptr) {
    std::call_once(links_counted_, [&] { links_ = LinkStatistics::Of(segments_); });
    survey.statistics = engine_.Gather(text_plan, scope);
    survey.links = links_;
    survey.now_millis = NowMillis();
  }
  Weigh(BlendTextFields(survey.statistics, schema), text_plan);
  query.plan = WithSignals(std::move(text_plan), survey);
  return query;
}

TopDocs Searcher::Rank(const PreparedQuery& query) const {
  SearchRequest request = EngineRequestFor(query.request, manifest().schema);
  request.deadline = query.deadline;
  try {
    return engine_.Search(query.plan, request);
  } catch (const UsageError& error) {
    throw QueryError(error.what());
  }
}

std::vector<Hit> Searcher::Describe(const PreparedQuery& query, std::span<const ScoredDoc> winners) const {
  HitReader reader(query.request.raw || !query.request.snippets ? nullptr : &query.plan);
  std::vector<Hit> hits;
  hits.reserve(winners.size());
  for (const auto& [address, score] : winners) {
    Hit& hit = hits.emplace_back(reader.Read(*segments_.at(address.segment), address.doc));
    hit.score = score;
    if (query.request.explain) hit.explanation = engine_.Explain(query.plan, address);
  }
  return hits;
}

Query Searcher::ParseText(std::string_view text) const {
  return ParseLenientQuery(text,
                           [&](std::string_view name) { return ResolveField(name, manifest().schema); });
}

Plan Searcher::WithSignals(Plan plan, const Survey& survey) const {
  if (settings_.link_boost > 0 && survey.links.count > 0) {
    plan = Signalled(std::move(plan), LinkSignal{survey.links.Typical()}, settings_.link_boost);
  }
  if (settings_.recency_boost > 0) {
    const auto half_life = static_cast<int64_t>(settings_.recency_half_life_days * kSecondsPerDay * 1000);
    const RecencySignal recency{DateFieldOf(manifest().schema), survey.now_millis, half_life};
    plan = Signalled(std::move(plan), recency, settings_.recency_boost);
  }
  return plan;
}

std::string Searcher::DidYouMean(const PreparedQuery& query, int64_t total) const {
  const std::string& text = query.request.query;
  try {
    // Whoever types only `-Wall` or `NOT NULL` is looking for it, not excluding it.
    const std::string other =
        OnlyExcludes(ParseText(text))
            ? fmt::format("\"{}\"", text)
            : Suggester(segments_, engine_, settings_, query.deadline).Respell(text, query.plan);
    if (other == text) return {};
    const auto wanted = static_cast<int32_t>(total + 1);
    const TopDocs top = Rank(Prepare({.query = other, .any_word = query.request.any_word, .count = wanted}));
    return top.total > total ? other : std::string();
  } catch (const QueryError&) {
    return {};  // A suggestion that runs into a limit must not cost the answer itself.
  }
}

}  // namespace nuthatch::searcher
