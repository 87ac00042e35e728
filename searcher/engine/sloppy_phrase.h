#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "searcher/engine/deadline.h"

namespace nuthatch::searcher {

// One word of a phrase in one document.
struct WordCursor {
  int32_t offset = 0;  // Within the phrase.
  size_t group = 0;    // Equal for equal words, which must not share a position.
  std::vector<uint32_t> positions;
  size_t index = 0;
};

// The frequency that Lucene gives a phrase with slop: each occurrence that is d moves from the exact phrase
// counts 1 / (1 + d). Takes two or more words in the phrase's order, each with a position.
float SloppyFrequency(std::span<WordCursor> words, int32_t slop, DeadlineWatch& deadline);

}  // namespace nuthatch::searcher
