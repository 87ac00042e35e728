#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "base/directory.h"
#include "indexer/indexer.h"
#include "indexer/update/draft.h"

namespace nuthatch::indexer {

// The next generation of all of an index's shards, or in a task of one. The caller adds segments and sets the
// states of documents. It changes nothing in the index.
class IndexDraft {
 public:
  // `settings.shards` must be set; `published` has no shards for a new index. Both must outlive the draft.
  // `scratch` is a local path to work under.
  IndexDraft(const IndexSettings& settings, const shard::Manifest& published,
             std::optional<size_t> only_shard, std::string scratch);

  // Once divided, a document belongs in shards()[HashPartition(id, shards().size())].
  std::vector<DraftShard>& shards() { return shards_; }

  // A new, empty directory that goes with the draft. Thread-safe.
  std::string MakeScratch();

  // If the number of shards changes, the first starts with all segments that may have documents for any. This
  // then puts each in its place.
  void Divide();

  // Replaces the draft with the documents of `segments`, each in its shard.
  void Distribute(const DraftShard& segments);

  // Drops the segments that are all dead, and merges others in tiers.
  void Merge() { Merge(MergeScope::kTiers); }

  // Merges, and stages each shard in the local `directory` for IndexUpdate::Publish. Returns the number of
  // hidden duplicates. Call once.
  uint64_t Stage(const std::string& directory);

 private:
  enum class MergeScope { kTiers, kTiersAndBatches, kWholeShards };

  bool IsDividedAnew() const;
  void Merge(MergeScope scope);
  void BuildSideFiles(const std::string& staging);

  const IndexSettings& settings_;
  const shard::Manifest& published_;
  size_t first_shard_;
  ScratchDirectory scratch_;
  std::atomic<size_t> scratch_count_ = 0;
  std::vector<DraftShard> shards_;
};

}  // namespace nuthatch::indexer
