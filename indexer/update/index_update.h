#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/directory.h"
#include "indexer/indexer.h"
#include "indexer/update/draft.h"
#include "shard/index_reader.h"

namespace nuthatch::indexer {

enum class MergeScope { kTiers, kTiersAndBatches, kWholeShards };

// One run's change to an index, which it locks and, if need be, creates. The caller adds segments to the
// draft and sets the states of documents; nothing shows until Publish.
class IndexUpdate {
 public:
  // `analyzer` made the terms that will be added. Refuses a directory that holds anything but an index, and
  // an index whose terms another analyzer made. `settings` must outlive the update.
  IndexUpdate(const IndexSettings& settings, int analyzer);
  ~IndexUpdate();

  bool IsFirst() const { return published_ == nullptr; }

  // As many as the settings ask for. A document belongs in shard HashPartition(id, shards().size()).
  std::vector<DraftShard>& shards() { return shards_; }
  shard::Schema& schema() { return manifest_.schema; }

  // A new, empty directory that goes when the update ends. Thread-safe.
  std::string MakeScratch();

  // Replaces the draft with the documents of `segments`, each in its shard.
  void Distribute(const DraftShard& segments);

  // Drops the segments that are all dead, and merges others in tiers.
  void Merge() { Merge(MergeScope::kTiers); }

  // Merges, and publishes the draft as the next generation unless it equals the current one. Fills in what
  // `report` says of the index. Call once.
  void Publish(IndexReport& report);

 private:
  void Merge(MergeScope scope);
  void BuildSideFiles();

  const IndexSettings& settings_;
  bool created_;
  DirectoryLock lock_;
  std::optional<ScratchDirectory> work_;
  std::atomic<size_t> scratch_count_ = 0;
  std::shared_ptr<const shard::IndexReader> published_;
  shard::Manifest manifest_;
  std::vector<DraftShard> shards_;
};

}  // namespace nuthatch::indexer
