#pragma once

// What shards can tell about words before any query has used them.

#include <string>
#include <vector>

#include "searcher/open_shard.h"

namespace nuthatch::searcher {

// Up to `count` words, about the commonest first. Of each shard it reads only the largest segment's largest
// text field.
std::vector<std::string> CommonestWords(const ShardSet& shards, size_t count);

// The forms of each word, and the counts of the word itself in every text field, as a ranked query's survey
// has them.
Survey SurveyOfWords(const ShardSet& shards, const std::vector<std::string>& words);

}  // namespace nuthatch::searcher
