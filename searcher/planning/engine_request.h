#pragma once

#include "searcher/engine/engine.h"
#include "shard/fields.h"

namespace nuthatch::searcher {

// Checks the paging, sorting and facets of a request, and names the columns that they use.
SearchRequest EngineRequestFor(const Request& request, const shard::Schema& schema);

}  // namespace nuthatch::searcher
