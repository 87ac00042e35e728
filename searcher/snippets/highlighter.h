#pragma once

#include <span>
#include <string>
#include <string_view>

#include "nuthatch/search.h"
#include "searcher/snippets/sought_text.h"

namespace nuthatch::searcher {

// Well-formed UTF-8, with each run of white space and control characters as one space.
std::string OnOneLine(std::string_view text);

// The text on one line, with what is sought marked.
HighlightedText Highlighted(std::string_view text, std::span<const SoughtText> sought);

}  // namespace nuthatch::searcher
