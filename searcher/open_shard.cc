#include "searcher/open_shard.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/file.h"

namespace nuthatch::searcher {

OpenShard::OpenShard(uint32_t number, std::shared_ptr<const shard::ShardReader> reader)
    : number_(number), reader_(std::move(reader)) {
  for (const auto& segment : reader_->segments()) segments_.emplace_back(*segment);
}

const LinkStatistics& OpenShard::links() const {
  std::call_once(links_counted_, [&] {
    for (const SearchedSegment& segment : segments_) links_.Add(LinkStatistics::Of(segment.reader()));
  });
  return links_;
}

void RequireLocalIndex(const std::string& path) {
  if (!IsRemote(path)) return;
  throw Error(fmt::format(
      "an index is searched on local disks, not on HDFS: start nutch node on each search machine, run "
      "nutch deploy {0} -servers FILE, and then nutch serve -servers FILE. A small one can be copied here "
      "with hdfs dfs -get",
      path));
}

ShardSet ShardSet::Open(const std::string& path) {
  RequireLocalIndex(path);
  const shard::IndexReader index(path, shard::Removals::Load(path));
  ShardSet set{std::make_shared<shard::Manifest>(index.manifest())};
  for (const auto& reader : index.shards()) {
    set.shards.push_back(std::make_shared<OpenShard>(set.shards.size(), reader));
  }
  return set;
}

std::vector<const SearchedSegment*> ShardSet::Segments() const {
  std::vector<const SearchedSegment*> all;
  for (const auto& shard : shards) {
    for (const SearchedSegment& segment : shard->segments()) all.push_back(&segment);
  }
  return all;
}

}  // namespace nuthatch::searcher
