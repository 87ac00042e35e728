#include "searcher/survey.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "shard/segment_reader.h"

namespace nuthatch::searcher {

LinkStatistics LinkStatistics::Of(const shard::SegmentReader& segment) {
  LinkStatistics links;
  const std::span<const float> scores = segment.link_scores();
  for (uint32_t doc = 0; doc < scores.size(); ++doc) {
    if (scores[doc] > 0 && segment.live_docs().IsLive(doc))
      links.Add({std::bit_cast<uint32_t>(scores[doc]), 1});
  }
  return links;
}

void LinkStatistics::Add(const LinkStatistics& other) {
  sum_of_bits += other.sum_of_bits;
  count += other.count;
}

float LinkStatistics::Typical() const {
  return std::bit_cast<float>(static_cast<uint32_t>(sum_of_bits / count));
}

void Survey::Add(const Survey& other) {
  expansions.Add(other.expansions);
  statistics.Add(other.statistics);
  links.Add(other.links);
  now_millis = std::max(now_millis, other.now_millis);
}

Statistics BlendTextFields(Statistics statistics, const shard::Schema& schema) {
  const auto is_text = [&](const std::string& field) {
    const auto entry = schema.find(field);
    return entry != schema.end() && entry->second == shard::FieldKind::kText;
  };

  int64_t doc_count = 0;
  for (const auto& [field, counts] : statistics.fields) {
    if (is_text(field)) doc_count = std::max(doc_count, counts.doc_count);
  }
  for (auto& [field, counts] : statistics.fields) {
    if (!is_text(field) || counts.doc_count == 0) continue;
    const double average_length =
        static_cast<double>(counts.total_length) / static_cast<double>(counts.doc_count);
    counts = {doc_count, std::llround(average_length * static_cast<double>(doc_count))};
  }

  std::map<std::string_view, int64_t> commonest;
  for (const auto& [key, doc_freq] : statistics.doc_freqs) {
    if (is_text(key.first)) commonest[key.second] = std::max(commonest[key.second], doc_freq);
  }
  for (auto& [key, doc_freq] : statistics.doc_freqs) {
    if (is_text(key.first)) doc_freq = commonest[key.second];
  }
  return statistics;
}

}  // namespace nuthatch::searcher
