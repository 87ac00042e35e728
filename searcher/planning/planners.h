#pragma once

#include "searcher/engine/plan.h"
#include "searcher/expansion/expander.h"
#include "searcher/settings.h"
#include "searcher/syntax/query.h"
#include "shard/fields.h"

// From a parsed query to a plan that is yet to be weighed.
namespace nuthatch::searcher {

// What Lucene's classic QueryParser builds with a whitespace analyzer and the default field `content`.
// Dates, numbers and `site`, for which it would find no terms, act as they do in a ranked query.
Plan PlanRawQuery(const Query& query, const shard::Schema& schema, Expander& expander);

// The text part of the web ranking: every default field, word forms, proximity and the title.
Plan PlanRankedQuery(const Query& query, bool any_word, const shard::Schema& schema, const Settings& settings,
                     Expander& expander);

// Matches as a ranked query does. A value that its field cannot have is a QueryError.
Plan PlanFilterQuery(const Query& query, bool any_word, const shard::Schema& schema, const Settings& settings,
                     Expander& expander);

}  // namespace nuthatch::searcher
