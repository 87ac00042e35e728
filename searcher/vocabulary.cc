#include "searcher/vocabulary.h"

#include <algorithm>
#include <unordered_map>

namespace nuthatch::searcher {
namespace {

using CountedWords = std::vector<std::pair<std::string, int64_t>>;

bool IsCommoner(const CountedWords::value_type& a, const CountedWords::value_type& b) {
  return a.second > b.second;
}

void KeepCommonest(CountedWords& words, size_t count) {
  if (words.size() <= count) return;
  std::nth_element(words.begin(), words.begin() + static_cast<ptrdiff_t>(count), words.end(), IsCommoner);
  words.resize(count);
}

// Null if the shard has no text.
const shard::FieldTerms* LargestTextField(const OpenShard& shard, const shard::Schema& schema) {
  const shard::FieldTerms* largest = nullptr;
  for (const SearchedSegment& segment : shard.segments()) {
    for (const auto& [name, kind] : schema) {
      const shard::FieldTerms* field = segment.reader().terms().Field(name);
      if (kind != shard::FieldKind::kText || field == nullptr) continue;
      if (largest == nullptr || field->sum_doc_freq() > largest->sum_doc_freq()) largest = field;
    }
  }
  return largest;
}

}  // namespace

std::vector<std::string> CommonestWords(const ShardSet& shards, size_t count) {
  std::unordered_map<std::string, int64_t> sums;
  for (const auto& shard : shards.shards) {
    const shard::FieldTerms* field = LargestTextField(*shard, shards.manifest->schema);
    if (field == nullptr) continue;
    CountedWords words;
    for (shard::TermsCursor cursor(*field); cursor.Next();) {
      words.emplace_back(cursor.term(), cursor.info().doc_freq);
      if (words.size() > 2 * count) KeepCommonest(words, count);
    }
    KeepCommonest(words, count);
    for (const auto& [word, doc_freq] : words) sums[word] += doc_freq;
  }
  CountedWords words(sums.begin(), sums.end());
  KeepCommonest(words, count);
  std::sort(words.begin(), words.end(), IsCommoner);
  std::vector<std::string> commonest;
  commonest.reserve(words.size());
  for (auto& [word, doc_freq] : words) commonest.push_back(std::move(word));
  return commonest;
}

Survey SurveyOfWords(const ShardSet& shards, const std::vector<std::string>& words) {
  Survey survey;
  const std::vector<const SearchedSegment*> segments = shards.Segments();
  std::vector<const shard::SegmentReader*> readers;
  readers.reserve(segments.size());
  for (const SearchedSegment* segment : segments) readers.push_back(&segment->reader());
  Expander expander(readers, StatisticsScope::kLive, 0, Deadline::max(), survey.expansions);
  for (const std::string& word : words) expander.Forms(word);

  BooleanPlan everywhere;
  for (const auto& [name, kind] : shards.manifest->schema) {
    if (kind == shard::FieldKind::kText) everywhere.should.push_back({TermPlan{name, words}});
  }
  survey.statistics = Engine(segments).Gather({std::move(everywhere)}, StatisticsScope::kLive);
  for (const auto& shard : shards.shards) survey.links.Add(shard->links());
  return survey;
}

}  // namespace nuthatch::searcher
