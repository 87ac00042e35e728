#pragma once

#include <mutex>
#include <optional>

#include "searcher/searcher.h"

namespace nuthatch::rpc {

// What surveys of all of one release's shards have told about words. A query whose words have all been met,
// in any queries, needs no survey of its own. It holds no results. Thread-safe.
class WordStatistics {
 public:
  WordStatistics(std::string release, const shard::Manifest& manifest, const Config& config);

  const std::string& release() const { return release_; }

  // Exactly what the nodes' surveys would add up to, if all of it is known.
  std::optional<searcher::Survey> Recall(const Request& request) const;

  void Learn(const Request& request, const searcher::Survey& whole);

 private:
  std::string release_;
  searcher::Searcher planner_;  // Over no shards.
  mutable std::mutex mutex_;
  std::optional<searcher::Survey> known_;
};

}  // namespace nuthatch::rpc
