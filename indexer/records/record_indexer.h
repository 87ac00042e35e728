#pragma once

#include <string>
#include <vector>

#include "indexer/records/record_versions.h"
#include "indexer/update/index_draft.h"

namespace nuthatch::indexer {

// Counts bad lines, and warns of the first hundred.
class BadLineLog {
 public:
  // `files` are named as the user did, and must outlive the log.
  explicit BadLineLog(const std::vector<std::string>& files) : files_(files) {}

  void Add(const BadLine& line);
  uint64_t count() const { return count_; }

 private:
  const std::vector<std::string>& files_;
  uint64_t count_ = 0;
};

void RequireFewFields(const shard::Schema& schema, const std::vector<std::string>& files);

// Gives `schema` the fields that it lacks. Throws if that makes too many.
void ExtendSchema(shard::Schema guessed, const std::vector<std::string>& files, shard::Schema& schema);

// Applies lines to a draft, all of whose shards they must belong in.
class RecordIndexer {
 public:
  struct Tally {
    IndexReport report;  // What the lines did.
    uint64_t good_lines = 0;
  };

  // Extends `schema` as it meets fields. All must outlive the indexer.
  RecordIndexer(IndexDraft& draft, shard::Schema& schema, const std::vector<std::string>& files,
                size_t threads);

  // Indexes the batches side by side. They follow those of the last call.
  void Add(std::vector<RecordBatch> wave);

  Tally Finish();

 private:
  // What one batch brings to one shard.
  struct BatchShare {
    std::vector<RecordBatch::Record*> records;
    std::optional<DraftSegment> segment;
    std::vector<RecordVersions::Claim> claims;
    std::vector<std::pair<DocAddress, LinePlace>> repeats;
  };

  std::vector<BatchShare> IndexBatch(RecordBatch& batch);
  void IndexShare(const RecordVersions& versions, BatchShare& share, std::vector<BadLine>& bad_lines);
  void Accept(BatchShare& share, RecordVersions& versions);
  void TrackVersions();
  void Settle();

  IndexDraft& draft_;
  shard::Schema& schema_;
  const std::vector<std::string>& files_;
  size_t threads_;
  std::vector<RecordVersions> versions_;  // By shard.
  BadLineLog bad_lines_;
  Tally tally_;
};

}  // namespace nuthatch::indexer
