#pragma once

#include <optional>
#include <string_view>

#include "nuthatch/search.h"

namespace nuthatch::searcher {

// "date", "price:asc" or "price:desc". Empty for "score".
std::optional<SortOrder> ParseSortOrder(std::string_view text);

}  // namespace nuthatch::searcher
