#include "indexer/update/index_files.h"

#include <fmt/core.h>

#include <set>

#include "base/directory.h"
#include "base/error.h"
#include "base/strings.h"
#include "shard/ledger.h"
#include "shard/lucene/commit_point.h"
#include "shard/lucene/live_docs.h"

namespace nuthatch::indexer {
namespace {

// The number of the shard whose Lucene or side directory has this name.
std::optional<size_t> ShardNumberOf(const std::string& name) {
  const size_t start = name.find('-') + 1;
  const std::optional<int64_t> number = ParseInt(name.substr(start, name.find('.') - start));
  if (!number || *number < 0) return std::nullopt;
  const std::string shard = shard::ShardName(*number);
  if (name != shard && name != shard::SideDirectory(shard)) return std::nullopt;
  return number;
}

void RemoveUnusedShardFiles(const std::string& directory, const shard::ShardEntry& entry) {
  std::set<std::string, std::less<>> segments;
  std::set<std::string> current{shard::CommitFileName(entry.commit), shard::Ledger::FileName(entry.ledger)};
  for (const shard::SegmentCommit& segment : shard::ReadCommit(directory, entry.commit).segments) {
    segments.insert(segment.name);
    current.insert(shard::LiveDocs::FileName(segment.name, segment.deletes_generation));
  }
  for (const std::string& place : {directory, shard::SideDirectory(directory)}) {
    if (!IsDirectory(place)) continue;
    for (const std::string& name : ListDirectory(place)) {
      const std::string_view segment = shard::SegmentOfFile(name);
      const bool of_one_generation = name.ends_with(".liv") || name.starts_with("segments_") ||
                                     name.starts_with(".segments_") || name.starts_with("ledger_");
      if (of_one_generation ? !current.contains(name) : !segment.empty() && !segments.contains(segment)) {
        RemoveAll(JoinPath(place, name));
      }
    }
  }
}

}  // namespace

void RequireNoForeignFiles(const std::string& index) {
  // Shards without the mark of an unfinished run are an index that lost its manifest, or someone else's.
  const bool unfinished = Exists(JoinPath(index, kWorkDirectory));
  for (const std::string& name : ListDirectory(index)) {
    if (name.starts_with('.') || name == "lost+found" || (unfinished && ShardNumberOf(name))) continue;
    throw Error(fmt::format("{} has no {} but holds other files, such as {}; choose another place with -out",
                            index, shard::kManifestFile, name));
  }
}

void RemoveUnusedFiles(const std::string& index, const shard::Manifest& manifest) {
  for (const std::string& name : ListDirectory(index)) {
    const std::optional<size_t> number = ShardNumberOf(name);
    if (number && *number >= manifest.shards.size()) RemoveAll(JoinPath(index, name));
  }
  for (const shard::ShardEntry& entry : manifest.shards) {
    RemoveUnusedShardFiles(JoinPath(index, entry.name), entry);
  }
}

}  // namespace nuthatch::indexer
