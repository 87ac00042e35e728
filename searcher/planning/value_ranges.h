#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "searcher/engine/plan.h"
#include "searcher/syntax/query.h"
#include "shard/fields.h"

namespace nuthatch::searcher {

// Reads "5", ">5", ">=5", "<5", "<=5" and "5..7".
RangeQuery ComparisonAsRange(std::string_view text);

// For a number or date field; empty if a bound is no such value. A date, in UTC, stands for the whole
// period that it names, from "2024" to "2024-03-09T14:30:05.250Z".
std::optional<RangePlan> PlanValueRange(const std::string& field, shard::FieldKind kind,
                                        const RangeQuery& range);

}  // namespace nuthatch::searcher
