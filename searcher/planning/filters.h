#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "searcher/engine/plan.h"
#include "searcher/expansion/expander.h"
#include "searcher/syntax/query.h"
#include "shard/fields.h"

// Clauses on fields that hold values, not text: `site`, keywords, numbers and dates.
namespace nuthatch::searcher {

inline constexpr std::string_view kSiteField = "site";

// Knows `site` and the standard fields even where the schema lacks them.
std::optional<shard::FieldKind> KindOf(std::string_view field, const shard::Schema& schema);

// `date`, unless the index has exactly one date field and it goes by another name, such as `pubtime`.
std::string DateFieldOf(const shard::Schema& schema);

// The field that someone means by `name`, in any letter case.
std::optional<std::string> ResolveField(std::string_view name, const shard::Schema& schema);

bool IsFilterField(std::string_view field, const shard::Schema& schema);

// Each match scores 1. Empty if the field can have no such value. Precondition: `query` is not a group.
std::optional<Plan> PlanFilter(const Query& query, const shard::Schema& schema, Expander& expander);

// The same, but throws QueryError for such a value.
Plan PlanCheckedFilter(const Query& query, const shard::Schema& schema, Expander& expander);

}  // namespace nuthatch::searcher
