#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nuthatch/search.h"

// Answers as JSON on one line, well-formed whatever bytes the pages or the query held.
namespace nuthatch::searcher {

// Highlights count Unicode characters, not bytes.
std::string ResultsJson(const Results& results);

// No hits, and an "error".
std::string RefusalJson(std::string_view message);

std::string CompletionsJson(const std::vector<std::string>& completions);

}  // namespace nuthatch::searcher
