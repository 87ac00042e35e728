#include "searcher/planning/engine_request.h"

#include <fmt/core.h>

#include "base/strings.h"
#include "searcher/planning/filters.h"

namespace nuthatch::searcher {
namespace {

std::vector<std::string> FieldsOfKind(const shard::Schema& schema, shard::FieldKind wanted) {
  std::vector<std::string> fields;
  for (const auto& [name, kind] : schema) {
    if (kind == wanted) fields.push_back(name);
  }
  return fields;
}

std::string SiteColumn(const shard::Schema& schema) {
  const auto own = schema.find(kSiteField);
  return std::string(own != schema.end() && own->second == shard::FieldKind::kKeyword ? kSiteField
                                                                                      : shard::kHostField);
}

std::string FacetColumn(const std::string& name, const shard::Schema& schema) {
  std::string field =
      ResolveField(name == "language" && !schema.contains(name) ? "lang" : name, schema).value_or("");
  if (field == kSiteField) return SiteColumn(schema);
  if (KindOf(field, schema) == shard::FieldKind::kKeyword) return field;
  throw QueryError(fmt::format("cannot count by \"{}\"; this index offers site, {}", name,
                               Join(FieldsOfKind(schema, shard::FieldKind::kKeyword), ", ")));
}

std::string SortColumn(const std::string& name, const shard::Schema& schema) {
  std::string field = ResolveField(name, schema).value_or("");
  const std::optional<shard::FieldKind> kind = KindOf(field, schema);
  if (kind == shard::FieldKind::kDate || kind == shard::FieldKind::kNumber) return field;
  throw QueryError(
      fmt::format("cannot sort by \"{}\", which is not a date or number field of this index", name));
}

}  // namespace

SearchRequest EngineRequestFor(const Request& request, const shard::Schema& schema) {
  if (request.offset < 0 || request.count < 0 || request.offset > kMaxHits - request.count) {
    throw QueryError(fmt::format("paging reaches hits 1 to {}", WithCommas(kMaxHits)));
  }
  constexpr size_t kMostFacets = 100;
  if (request.facets.size() > kMostFacets) throw QueryError("a request may have at most 100 facets");
  SearchRequest result{.offset = request.offset, .count = request.count, .exact_total = request.exact_total};
  if (!request.raw) {
    result.tie_field = shard::kIdField;
    result.count_up_to = kCountedMatches;
  }
  if (request.sort) result.sort = {SortColumn(request.sort->field, schema), request.sort->descending};
  if (request.hits_per_site > 0) result.key_limit = {SiteColumn(schema), request.hits_per_site};
  for (const std::string& name : request.facets) result.facet_fields.push_back(FacetColumn(name, schema));
  return result;
}

}  // namespace nuthatch::searcher
