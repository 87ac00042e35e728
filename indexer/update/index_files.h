#pragma once

#include <set>
#include <string>
#include <string_view>

#include "shard/lucene/commit_point.h"
#include "shard/manifest.h"

namespace nuthatch::indexer {

// Where a run keeps its unfinished work, inside the index.
inline constexpr std::string_view kWorkDirectory = ".work";

// Tells which names in a shard's two directories one generation needs.
class FilesInUse {
 public:
  FilesInUse(const shard::ShardEntry& entry, const shard::CommitPoint& commit);

  bool Has(std::string_view name) const;

 private:
  std::set<std::string, std::less<>> segments_;
  std::set<std::string, std::less<>> of_this_generation_;
};

// Throws if a directory without a manifest holds anything but what a killed first run may have left.
void RequireNoForeignFiles(const std::string& index);

// Removes the shards, segments, commits, deletes and ledgers that `manifest` does not lead to: those of
// earlier generations and of killed runs.
void RemoveUnusedFiles(const std::string& index, const shard::Manifest& manifest);

}  // namespace nuthatch::indexer
