#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/config.h"
#include "searcher/engine/engine.h"
#include "searcher/query_error.h"
#include "searcher/request.h"
#include "searcher/settings.h"
#include "searcher/survey.h"
#include "shard/index_reader.h"

namespace nuthatch::searcher {

// A request that has been parsed, expanded and weighed for one Searcher.
struct PreparedQuery {
  Request request;
  Survey survey;
  Plan plan;
  Deadline deadline;
};

// Answers queries from one generation of an index on this disk. Thread-safe. A request that cannot be
// answered throws QueryError.
class Searcher {
 public:
  // `path` is an index, a crawl directory or a bare Lucene 10.3 directory.
  Searcher(const std::string& path, const Config& config);

  [[nodiscard]] const shard::Manifest& manifest() const { return index_.manifest(); }

  [[nodiscard]] Results Search(const Request& request) const;

  // Up to `count` ways to finish the last word of `text`, each with the words before it; the likeliest first.
  [[nodiscard]] std::vector<std::string> Complete(std::string_view text, size_t count) const;

  // The phases of Search. To search several machines as one, add up the surveys that each prepares alone,
  // prepare again with the sum, merge what each ranks, and describe only the winners.
  [[nodiscard]] PreparedQuery Prepare(const Request& request, const Survey* whole = nullptr) const;
  [[nodiscard]] TopDocs Rank(const PreparedQuery& query) const;
  [[nodiscard]] std::vector<Hit> Describe(const PreparedQuery& query,
                                          std::span<const ScoredDoc> winners) const;

 private:
  [[nodiscard]] Query ParseText(std::string_view text) const;
  [[nodiscard]] Plan WithSignals(Plan plan, const Survey& survey) const;
  [[nodiscard]] std::string DidYouMean(const PreparedQuery& query, int64_t total) const;

  shard::IndexReader index_;
  std::vector<const shard::SegmentReader*> segments_;
  Settings settings_;
  Engine engine_;
  mutable std::once_flag links_counted_;
  mutable LinkStatistics links_;
};

}  // namespace nuthatch::searcher
