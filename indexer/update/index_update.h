#pragma once

#include <optional>
#include <string>

#include "base/directory.h"
#include "indexer/indexer.h"
#include "indexer/update/index_draft.h"

namespace nuthatch::indexer {

// One run's hold on an index, which it locks and, if need be, creates. It reads and writes only the manifest
// and the like; the shards are the work of IndexDrafts, here or in tasks. Nothing shows until Publish.
class IndexUpdate {
 public:
  // `analyzer` made the terms that will be added. Refuses a directory that holds anything but an index, and
  // an index whose terms another analyzer made.
  IndexUpdate(IndexSettings settings, int analyzer);
  ~IndexUpdate();

  // Settles the number of shards, for a run that may add about that much to the index. Call it first.
  void PlanShards(uint64_t added_bytes);

  const IndexSettings& settings() const { return settings_; }
  size_t shards() const { return settings_.shards.value(); }
  // The current generation. It has no shards while there is none.
  const shard::Manifest& published() const { return published_; }
  shard::Schema& schema() { return schema_; }

  // A new, empty directory on the index's file system that goes when the update ends.
  std::string MakeScratch();

  // A draft of all shards, for this process to work on.
  IndexDraft DraftHere();
  void Publish(IndexDraft& draft, IndexReport& report);

  // Publishes the shards that drafts have staged in a scratch directory as the next generation, unless it
  // equals the current one. Fills in what `report` says of the index, but for the duplicates. Call once.
  void Publish(const std::string& staging, IndexReport& report);

 private:
  IndexSettings settings_;
  bool created_;
  std::optional<DirectoryLock> lock_;
  std::optional<ScratchDirectory> work_;
  std::optional<ScratchDirectory> local_work_;  // For an index on HDFS.
  size_t scratch_count_ = 0;
  shard::Manifest published_;
  shard::Schema schema_;
};

}  // namespace nuthatch::indexer
