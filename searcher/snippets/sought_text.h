#pragma once

#include <string_view>
#include <vector>

#include "searcher/engine/plan.h"

namespace nuthatch::searcher {

// A word or exact phrase that is worth showing, and how much.
struct SoughtText {
  std::vector<PhraseWord> words;  // The first at position 0. Each word's forms are sorted.
  float weight = 0;
};

// What a weighed plan looks for in `field`, leaving out exclusions and filters.
std::vector<SoughtText> SoughtIn(const Plan& plan, std::string_view field);

}  // namespace nuthatch::searcher
