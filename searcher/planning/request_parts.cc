#include "searcher/planning/request_parts.h"

#include <fmt/core.h>

#include "searcher/planning/filters.h"

namespace nuthatch::searcher {
namespace {

std::string KnownField(const std::string& name, const shard::Schema& schema) {
  std::optional<std::string> field = name.empty() ? "" : ResolveField(name, schema);
  if (!field) throw QueryError(fmt::format("this index has no field \"{}\"", name));
  return std::move(*field);
}

// A set of terms counts for none, as its terms are read one after another.
size_t OpenTerms(const Plan& plan) {
  size_t count = std::holds_alternative<TermPlan>(plan.node) ? 1 : 0;
  const auto add = [&](const std::vector<Plan>& parts) {
    for (const Plan& part : parts) count += OpenTerms(part);
  };
  if (const auto* phrase = std::get_if<PhrasePlan>(&plan.node)) return phrase->words.size();
  if (const auto* fuzzy = std::get_if<FuzzyPlan>(&plan.node)) return fuzzy->terms.size();
  if (const auto* best = std::get_if<BestOfPlan>(&plan.node)) add(best->choices);
  if (const auto* boolean = std::get_if<BooleanPlan>(&plan.node)) {
    for (const auto* parts : {&boolean->must, &boolean->should, &boolean->filter, &boolean->must_not})
      add(*parts);
  }
  return count;
}

void ResolveFields(Query& query, const shard::Schema& schema) {
  query.field = query.field == "*" ? "" : KnownField(query.field, schema);
  if (auto* group = std::get_if<GroupQuery>(&query.node)) {
    for (Query& clause : group->clauses) ResolveFields(clause, schema);
  }
}

}  // namespace

void AddClauses(const std::vector<Clause>& clauses, const shard::Schema& schema, Query& query) {
  CheckWordCount(clauses.size());
  for (const auto& [field, keywords, need, phrase] : clauses) {
    if (keywords.size() > kMaxQueryBytes) throw QueryError("a clause is longer than 65,536 bytes");
    const Occur occur = need == Clause::Need::kMust     ? Occur::kMust
                        : need == Clause::Need::kShould ? Occur::kShould
                                                        : Occur::kMustNot;
    std::get<GroupQuery>(query.node)
        .clauses.push_back({TextQuery{keywords, phrase}, KnownField(field, schema), 1, occur});
  }
}

void RequireFewTerms(const Plan& plan) {
  constexpr size_t kMostOpenTerms = 20'000;
  if (OpenTerms(plan) <= kMostOpenTerms) return;
  throw QueryError("the query and its filters come to over 20,000 terms in all their fields");
}

Query ParseFilter(std::string_view text, const shard::Schema& schema) {
  Query query = ParseStrictQuery(text);
  ResolveFields(query, schema);
  return query;
}

Settings WithFields(Settings settings, const std::vector<WeightedField>& fields,
                    const shard::Schema& schema) {
  constexpr size_t kMostFields = 100;
  if (fields.size() > kMostFields) throw QueryError("a request may weigh at most 100 fields");
  if (!fields.empty()) settings.fields.clear();
  for (const auto& [name, weight] : fields) {
    const std::string field = KnownField(name, schema);
    if (KindOf(field, schema) != shard::FieldKind::kText) {
      throw QueryError(fmt::format("\"{}\" is not a text field, so it cannot be a default one", name));
    }
    if (!(weight > 0 && weight <= 1000))
      throw QueryError("a field's weight must be above 0 and at most 1000");
    settings.fields.push_back({field, weight});
  }
  return settings;
}

}  // namespace nuthatch::searcher
