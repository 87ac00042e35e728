#pragma once

#include <optional>
#include <string>

#include "indexer/pages/document_command.h"
#include "indexer/seal/segment_builder.h"
#include "indexer/update/draft.h"
#include "mapreduce/job.h"

namespace nuthatch::indexer {

// Writes what one task of the page job has decided: its new segments, its tables and its counters.
class PageOutput {
 public:
  // Batches are joined into segments of up to about `most_joined_bytes`.
  PageOutput(const ReduceTask& task, size_t most_batch_bytes, uint64_t most_joined_bytes);

  // Ids must ascend.
  void Add(PageOutcome outcome);
  void Close();

 private:
  void Index(const PageDocument& page, PageEntry& entry);
  void SealBatch();
  void JoinBatches();
  std::string BatchDirectory() const;
  std::string SegmentLabel() const;
  void Count(std::string_view counter) { ++task_.counters[std::string(counter)]; }

  ReduceTask task_;
  size_t most_batch_bytes_;
  uint64_t most_joined_bytes_;
  MapFileWriter entries_;
  MapFileWriter left_out_;
  std::optional<SegmentBuilder> batch_;
  size_t batch_bytes_ = 0;
  DraftShard sealed_;  // The batches so far of the next segment.
  uint32_t sealed_documents_ = 0;
  size_t segment_count_ = 0;
  int64_t entry_count_ = 0;
};

}  // namespace nuthatch::indexer
