#pragma once

// The parts of a request that come as values, not as the query's text. A field that the index lacks is a
// QueryError.

#include "nuthatch/search.h"
#include "searcher/engine/plan.h"
#include "searcher/settings.h"
#include "searcher/syntax/query.h"

namespace nuthatch::searcher {

// Precondition: `query` is a group.
void AddClauses(const std::vector<Clause>& clauses, const shard::Schema& schema, Query& query);

// Throws if the plan, with all its fields and filters, would open too many terms at once.
void RequireFewTerms(const Plan& plan);

Query ParseFilter(std::string_view text, const shard::Schema& schema);

Settings WithFields(Settings settings, const std::vector<WeightedField>& fields, const shard::Schema& schema);

}  // namespace nuthatch::searcher
