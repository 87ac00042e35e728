#include "indexer/update/index_files.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "shard/ledger.h"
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

bool IsOfOneGeneration(std::string_view name) {
  return name.ends_with(".liv") || name.starts_with("segments_") || name.starts_with(".segments_") ||
         name.starts_with("ledger_");
}

void RemoveUnusedShardFiles(const std::string& directory, const shard::ShardEntry& entry) {
  const FilesInUse in_use(entry, shard::ReadCommit(directory, entry.commit));
  for (const std::string& place : {directory, shard::SideDirectory(directory)}) {
    if (!IsDirectory(place)) continue;
    for (const std::string& name : ListDirectory(place)) {
      const bool is_ours = IsOfOneGeneration(name) || !shard::SegmentOfFile(name).empty();
      if (is_ours && !in_use.Has(name)) RemoveAll(JoinPath(place, name));
    }
  }
}

}  // namespace

FilesInUse::FilesInUse(const shard::ShardEntry& entry, const shard::CommitPoint& commit)
    : of_this_generation_{shard::CommitFileName(entry.commit), shard::Ledger::FileName(entry.ledger)} {
  for (const shard::SegmentCommit& segment : commit.segments) {
    segments_.insert(segment.name);
    of_this_generation_.insert(shard::LiveDocs::FileName(segment.name, segment.deletes_generation));
  }
}

bool FilesInUse::Has(std::string_view name) const {
  return IsOfOneGeneration(name) ? of_this_generation_.contains(name)
                                 : segments_.contains(shard::SegmentOfFile(name));
}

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
  ParallelFor(manifest.shards.size(), [&](size_t number) {
    RemoveUnusedShardFiles(JoinPath(index, manifest.shards[number].name), manifest.shards[number]);
  });
}

}  // namespace nuthatch::indexer
