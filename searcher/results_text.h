#pragma once

#include <string>

#include "nuthatch/search.h"

namespace nuthatch::searcher {

// The answer for a person to read. Its only control characters are line feeds and, with `bold`, the terminal
// codes around each highlight.
std::string ResultsText(const Request& request, const Results& results, bool bold);

}  // namespace nuthatch::searcher
