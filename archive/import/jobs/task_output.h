#pragma once

#include <string>
#include <vector>

#include "archive/import/import.h"
#include "mapreduce/job.h"

// What an import's reducers leave in the job's output directory. Each makes segments of its own URLs, and the
// job's last segment has every task's last as its parts, the one before has those before, and so on.

namespace nuthatch::archive {

// Hands in the segments that `summary` names, which have one part each, and its figures.
void WriteTaskOutput(const ImportSummary& summary, const ReduceTask& task, size_t partitions);

// Where the task's journal of the revisits that still wait goes.
std::string RevisitJournalOf(const ReduceTask& task);

struct ImportJobOutput {
  // Also writes an empty part for each task that had fewer segments than another.
  static ImportJobOutput Complete(const std::string& directory, size_t partitions);

  ImportSummary summary;              // It names no segment.
  std::vector<std::string> segments;  // Oldest first.
  std::vector<std::string> revisit_journals;
};

}  // namespace nuthatch::archive
