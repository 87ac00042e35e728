#include "searcher/searcher.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/clock.h"
#include "base/strings.h"
#include "searcher/engine/hits.h"
#include "searcher/hit_reader.h"
#include "searcher/planning/copies.h"
#include "searcher/planning/engine_request.h"
#include "searcher/planning/filters.h"
#include "searcher/planning/planners.h"
#include "searcher/planning/request_parts.h"
#include "searcher/suggest/suggester.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::searcher {
namespace {

constexpr size_t kMostFilters = 100;

Plan Signalled(Plan child, decltype(SignalPlan::signal) signal, float factor) {
  SignalPlan plan{.signal = std::move(signal), .factor = factor};
  plan.child.push_back(std::move(child));
  return {std::move(plan)};
}

}  // namespace

Searcher::Searcher(ShardSet shards, const Config& config)
    : shards_(std::move(shards)),
      settings_(Settings::From(config, manifest().schema)),
      engine_(shards_.Segments()) {
  if (manifest().analyzer > shard::kAnalyzerVersion) {
    throw Error(
        fmt::format("the index has analyzer version {}, which needs a newer release", manifest().analyzer));
  }
  for (const auto& shard : shards_.shards) {
    for (uint32_t i = 0; i < shard->segments().size(); ++i) {
      segments_.push_back(&shard->segments()[i].reader());
      segment_addresses_.push_back({shard->number(), i});
    }
  }
}

Results Searcher::Search(const Request& request) const {
  const Stopwatch stopwatch;
  // A count scores nothing, so it needs no statistics.
  const Survey none;
  const PreparedQuery query = Prepare(request, request.count == 0 ? &none : nullptr);
  Ranking ranking = Rank(query, false);
  Results results = SummaryOf(request, ranking);
  results.hits = Describe(query, ranking.hits);
  if (DeservesSuggestion(request, results)) results.did_you_mean = DidYouMean(query, results.total);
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
  const StatisticsScope scope = request.raw ? StatisticsScope::kLucene : StatisticsScope::kLive;
  Expander expander(segments_, scope, settings_.max_terms, query.deadline, survey.expansions);
  query.plan = PlanOf(request, expander);
  if (whole == nullptr) survey.statistics = engine_.Gather(query.plan, scope);
  if (request.raw) {
    Weigh(survey.statistics, query.plan);
    return query;
  }
  if (whole == nullptr) {
    for (const auto& shard : shards_.shards) survey.links.Add(shard->links());
    survey.now_millis = NowMillis();
  }
  Weigh(BlendTextFields(survey.statistics, manifest().schema), query.plan);
  query.plan = WithSignals(std::move(query.plan), survey);
  return query;
}

Survey Searcher::SurveyWith(const Request& request, FormsSource forms) const {
  Survey survey;
  Expander expander(segments_, StatisticsScope::kLive, settings_.max_terms,
                    Deadline::clock::now() + settings_.timeout, survey.expansions);
  expander.TakeFormsFrom(std::move(forms));
  survey.statistics = engine_.Gather(PlanOf(request, expander), StatisticsScope::kLive);
  return survey;
}

Plan Searcher::PlanOf(const Request& request, Expander& expander) const {
  const shard::Schema& schema = manifest().schema;
  Query parsed = Trim(request.query).empty() ? Query()
                 : request.raw               ? ParseStrictQuery(request.query)
                                             : ParseText(request.query);
  AddClauses(request.clauses, schema, parsed);
  std::optional<Settings> own;
  const Settings& settings =
      request.fields.empty() ? settings_ : own.emplace(WithFields(settings_, request.fields, schema));
  Plan plan = request.raw ? PlanRawQuery(parsed, schema, expander)
                          : PlanRankedQuery(parsed, request.any_word, schema, settings, expander);
  RequireFewTerms(plan);
  if (request.filters.empty()) return plan;
  if (request.filters.size() > kMostFilters) throw QueryError("a request may have at most 100 filters");
  Plan whole{BooleanPlan()};
  auto& filtered = std::get<BooleanPlan>(whole.node);
  filtered.must.push_back(std::move(plan));
  for (const std::string& filter : request.filters) {
    // The strict parser judges it, but joins its clauses with OR.
    const Query strict = ParseFilter(filter, schema);
    filtered.filter.push_back(PlanFilterQuery(request.any_word ? strict : ParseText(filter), request.any_word,
                                              schema, settings, expander));
    RequireFewTerms(whole);
  }
  return whole;
}

Ranking Searcher::RankPart(const PreparedQuery& query) const { return Rank(query, true); }

Ranking Searcher::Rank(const PreparedQuery& query, bool is_part) const {
  SearchRequest request = EngineRequestFor(query.request, manifest().schema);
  request.deadline = query.deadline;
  if (!query.request.raw) request.copies = CopiesSoughtBy(query.plan);
  if (is_part && request.count > 0) request.count += std::exchange(request.offset, 0);
  TopDocs top;
  try {
    top = engine_.Search(query.plan, request);
  } catch (const UsageError& error) {
    throw QueryError(error.what());
  }
  Ranking ranking{.total = top.total, .total_is_exact = top.total_is_exact, .facets = std::move(top.facets)};
  ranking.hits.reserve(top.hits.size());
  for (const auto& [at, score, merit] : top.hits) {
    RankedHit& hit = ranking.hits.emplace_back(RankedHit{segment_addresses_[at.segment], score, merit});
    hit.address.doc = at.doc;
    if (!is_part) continue;
    hit.tie = KeywordOf(*segments_[at.segment], request.tie_field, at.doc);
    if (request.key_limit) hit.site = KeywordOf(*segments_[at.segment], request.key_limit->field, at.doc);
  }
  return ranking;
}

DocAddress Searcher::Locate(const HitAddress& address) const {
  const HitAddress first{address.shard, address.segment};
  const auto found = std::lower_bound(segment_addresses_.begin(), segment_addresses_.end(), first);
  const auto number = static_cast<int32_t>(found - segment_addresses_.begin());
  if (found == segment_addresses_.end() || *found != first || address.doc >= segments_[number]->max_doc()) {
    throw Error("a hit is not in these shards");
  }
  return {number, static_cast<int32_t>(address.doc)};
}

std::vector<Hit> Searcher::Describe(const PreparedQuery& query, std::span<const RankedHit> winners) const {
  const Request& request = query.request;
  HitReader reader(request.raw || !request.snippets ? nullptr : &query.plan, request.long_fields);
  std::vector<Hit> hits;
  hits.reserve(winners.size());
  for (const RankedHit& winner : winners) {
    if (hits.size() % 16 == 15 && Deadline::clock::now() > query.deadline) {
      throw QueryError("the query ran past its time limit");
    }
    const DocAddress address = Locate(winner.address);
    Hit& hit = hits.emplace_back(reader.Read(*segments_[address.segment], address.doc));
    hit.score = winner.score;
    if (request.explain) hit.explanation = engine_.Explain(query.plan, address);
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

std::string Searcher::Respell(const PreparedQuery& query) const {
  const std::string& text = query.request.query;
  if (Trim(text).empty()) return {};
  // Whoever types only `-Wall` or `NOT NULL` is looking for it, not excluding it.
  if (OnlyExcludes(ParseText(text))) return fmt::format("\"{}\"", text);
  std::string other = Suggester(segments_, engine_, settings_, query.deadline).Respell(text, query.plan);
  return other == text ? std::string() : std::move(other);
}

std::string Searcher::DidYouMean(const PreparedQuery& query, int64_t total) const {
  try {
    std::string other = Respell(query);
    return !other.empty() && Search(TrialOf(query.request, other)).total > total ? other : std::string();
  } catch (const QueryError&) {
    return {};  // A suggestion that runs into a limit must not cost the answer itself.
  }
}

}  // namespace nuthatch::searcher
