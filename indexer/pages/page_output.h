#pragma once

#include <optional>
#include <string>

#include "indexer/pages/document_command.h"
#include "indexer/seal/segment_builder.h"
#include "mapreduce/job.h"

namespace nuthatch::indexer {

// Writes what one task of the page job has decided: its new segments, its tables and its counters.
class PageOutput {
 public:
  PageOutput(const ReduceTask& task, size_t most_batch_bytes);

  // Ids must ascend.
  void Add(PageOutcome outcome);
  void Close();

 private:
  void Index(const PageDocument& page, PageEntry& entry);
  void SealBatch();
  void Count(std::string_view counter) { ++task_.counters[std::string(counter)]; }

  ReduceTask task_;
  size_t most_batch_bytes_;
  MapFileWriter entries_;
  MapFileWriter left_out_;
  std::optional<SegmentBuilder> batch_;
  std::string batch_name_;
  size_t batch_bytes_ = 0;
  size_t batch_count_ = 0;
  int64_t entry_count_ = 0;
};

}  // namespace nuthatch::indexer
