#include <fmt/core.h>

#include "base/directory.h"
#include "cli/commands.h"
#include "indexer/shard_scan.h"
#include "mapreduce/runner.h"
#include "shard/index_reader.h"

namespace nuthatch {
namespace {

void ShowRemoteShards(const std::string& directory, bool verify, const Config& config) {
  const std::string index = indexer::IndexWithin(directory);
  if (!shard::HasManifest(index)) {
    throw Error(fmt::format("no index at {}; make one with nutch crawl or nutch index", directory));
  }
  if (verify) {
    Runner runner(config, index);
    indexer::VerifyOnCluster(index, config, runner);
  }
  for (const shard::ShardEntry& entry : shard::ReadManifest(index).shards) {
    fmt::print("{}\n", JoinPath(index, entry.name));
  }
}

int RunShards(Arguments& arguments, Config& config) {
  const bool verify = arguments.Flag("verify");
  const std::string directory = arguments.Rest({"INDEX"})[0];
  if (IsRemote(directory)) {
    ShowRemoteShards(directory, verify, config);
    return 0;
  }
  const shard::IndexReader index(directory);
  for (const auto& each : index.shards()) {
    for (const auto& segment : each->segments()) {
      if (verify) segment->VerifyChecksums();
    }
    fmt::print("{}\n", each->directory());
  }
  return 0;
}

}  // namespace

Command ShardsCommand() {
  return {"shards", "print the Lucene directory of each shard of an index",
          "nutch shards (CRAWL_DIR | INDEX) [-verify]", RunShards};
}

}  // namespace nuthatch
