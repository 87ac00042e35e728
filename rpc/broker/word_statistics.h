#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

#include "searcher/searcher.h"

namespace nuthatch::rpc {

// What surveys of all of one deployment's shards have told about words. A query whose words are all known
// needs no survey of its own. It holds no results, and at most about 40 MB. Thread-safe.
class WordStatistics {
 public:
  WordStatistics(uint64_t epoch, const shard::Manifest& manifest, const Config& config);

  uint64_t epoch() const { return epoch_; }

  // Exactly what the nodes' surveys would add up to, if all of it is known.
  std::optional<searcher::Survey> Recall(const Request& request) const;

  // Keeps a query's words, until too many have been met.
  void Learn(const Request& request, const searcher::Survey& whole);

  // Keeps the words for good. False once there is no room for more.
  bool LearnCommon(const searcher::Survey& whole);
  bool IsCommon(const std::string& word) const;

 private:
  struct Word {
    std::vector<std::string> forms;  // Empty if not known.
    std::vector<int64_t> doc_freqs;  // In the order of `fields_`; negative if not known.
  };

  struct Table {
    std::unordered_map<std::string, Word> words;
    size_t bytes = 0;
  };

  struct Field {
    size_t place;
    std::optional<searcher::FieldStatistics> counts;
  };

  // The caller of these holds the mutex.
  const Word* Find(const std::string& word) const;
  bool FillIn(searcher::Statistics& statistics) const;
  void Keep(const searcher::Survey& whole, Table& table);

  uint64_t epoch_;
  searcher::Searcher planner_;  // Over no shards.
  mutable std::mutex mutex_;
  std::map<std::string, Field> fields_;  // The text fields.
  std::optional<searcher::LinkStatistics> links_;
  Table common_;
  Table met_;
};

}  // namespace nuthatch::rpc
