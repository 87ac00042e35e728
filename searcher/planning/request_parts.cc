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
