#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "searcher/engine/searched_segment.h"
#include "searcher/survey.h"
#include "shard/index_reader.h"

namespace nuthatch::searcher {

// A shard with what searches work out about it on first use. Thread-safe.
class OpenShard {
 public:
  OpenShard(uint32_t number, std::shared_ptr<const shard::ShardReader> reader);

  uint32_t number() const { return number_; }
  const shard::ShardReader& reader() const { return *reader_; }
  const std::deque<SearchedSegment>& segments() const { return segments_; }
  const LinkStatistics& links() const;

 private:
  uint32_t number_;
  std::shared_ptr<const shard::ShardReader> reader_;
  std::deque<SearchedSegment> segments_;
  mutable std::once_flag links_counted_;
  mutable LinkStatistics links_;
};

// Throws an Error that says what to do with an index on HDFS.
void RequireLocalIndex(const std::string& path);

// Some or all of one generation's shards, in order.
struct ShardSet {
  std::shared_ptr<const shard::Manifest> manifest;
  std::vector<std::shared_ptr<const OpenShard>> shards;

  // All of them, less what `nutch remove` has taken down. `path` is an index, a crawl directory or a bare
  // Lucene 10.3 directory.
  static ShardSet Open(const std::string& path);

  std::vector<const SearchedSegment*> Segments() const;
};

}  // namespace nuthatch::searcher
