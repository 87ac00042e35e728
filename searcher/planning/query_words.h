#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "searcher/engine/plan.h"

namespace nuthatch::searcher {

// A term to look for on its own.
struct QueryWord {
  std::string term;
  // False for what may help a page's score but must not keep it out: a particle, or a pair of characters
  // that straddles two words.
  bool required = true;
};

struct QueryText {
  std::vector<QueryWord> words;    // At least one is required, unless there are none.
  std::vector<PhraseWord> phrase;  // The terms that match exactly this text, one form each.
  int32_t length = 0;              // In positions.

  // Continues the phrase with another's.
  void Extend(const QueryText& next);
};

// Unspaced text is cut into words by ICU's dictionaries. They only decide which terms are required, so a
// page that holds the text as typed matches whatever their version.
QueryText AnalyzeQueryText(std::string_view text);

}  // namespace nuthatch::searcher
