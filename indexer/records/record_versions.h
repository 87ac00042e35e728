#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "indexer/records/record_batch.h"
#include "indexer/update/draft.h"

namespace nuthatch::indexer {

// Keeps, of the documents of one shard that have the same id, the one that the latest line asked for.
class RecordVersions {
 public:
  // What a line asked of a document.
  struct Claim {
    LinePlace place{};
    bool deleted = false;
  };

  explicit RecordVersions(DraftShard& segments) : segments_(segments), settled_(segments.size()) {}

  // The live document that has this id and fingerprint, among those that the shard had at first.
  // Thread-safe between calls of the other methods.
  std::optional<DocAddress> FindUnchanged(std::string_view id, int64_t fingerprint) const;

  // Notes that a line repeats a document that FindUnchanged found.
  void Repeat(DocAddress document, LinePlace place);

  // Appends a new segment, with a claim for each of its documents.
  void Add(DraftSegment segment, std::vector<Claim> claims);

  size_t unsettled_segments() const { return segments_.size() - settled_; }

  // Marks the losers and the deleted dead, and returns the number of documents that deletions removed.
  // After it this object is spent.
  uint64_t Settle();

 private:
  Claim ClaimOn(DocAddress document) const;

  DraftShard& segments_;
  size_t settled_;
  std::vector<std::vector<Claim>> claims_;  // By segment and document; may end early.
};

}  // namespace nuthatch::indexer
