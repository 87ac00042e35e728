#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/directory.h"
#include "mapreduce/job.h"
#include "segment/segment_tables.h"

// What the jobs that fetch and parse a segment on a cluster share. Their tasks work as one machine does, each
// in a local stand-in for the segment.

namespace nuthatch {

// What a task tells the driver.
struct SegmentTaskNote {
  std::string report;                                       // Encoded.
  std::vector<std::pair<std::string, std::string>> joined;  // Hosts that must share a fetch list.
  std::optional<std::string> scope;                         // If it has changed.
};

// A local directory with the segment's name and scope.
class LocalSegment {
 public:
  // `task` differs among the tasks that share `scratch`.
  LocalSegment(const std::string& segment, const std::string& scratch, size_t task);

  const std::string& Path() const { return path_; }

  // Adds the scope to the note, and leaves it in the task's output.
  void Leave(SegmentTaskNote note, const std::string& output) const;

 private:
  size_t task_;
  ScratchDirectory scratch_;
  std::string path_;
  std::optional<std::string> scope_;
};

// Runs the job, widens the segment's scope as its tasks did and publishes the tables. The caller holds the
// segment's lock.
std::vector<SegmentTaskNote> RunSegmentJob(const Job& job, const std::string& segment,
                                           const SegmentTables& tables, JobRunner& runner);

}  // namespace nuthatch
