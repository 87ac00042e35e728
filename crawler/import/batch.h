#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/directory_claim.h"
#include "segment/segment_writer.h"

namespace nuthatch {

// Captures on their way to being segments, in a hidden directory among those. Its lock shows that its writer
// is alive. One that is destroyed unpublished stays for PublishAbandonedImports.
class ImportBatch {
 public:
  explicit ImportBatch(const std::string& segments_directory);

  // Takes over the batch at `path`, whose lock the caller has won.
  ImportBatch(std::string path, DirectoryClaim lock);

  const std::string& Path() const { return path_; }

  // The segment's name, unless a later one is published first.
  std::string WishedName() const;

  // Each set of records must start with a fetch datum and hold a CaptureNote. Not for a batch on HDFS.
  SegmentWriter& Writer();

  // Instead of that, moves in finished segments, oldest first, from under Path(): all of them or none.
  void Adopt(const std::vector<std::string>& segments);

  // After a failed job, removes it unless it has adopted segments. Never throws. No call may follow.
  void Discard();

  // Returns the new segments, oldest first. No call may follow.
  std::vector<std::string> Publish();

 private:
  std::string path_;
  std::optional<DirectoryClaim> lock_;
  std::optional<SegmentWriter> writer_;
};

// The absolute path of a directory of segments, which now exists. A crawl's stands for its `segments`.
std::string PrepareSegmentsDirectory(const std::string& path);

// Publishes what writers that have died left in the directory, if it exists, and returns the new segments.
std::vector<std::string> PublishAbandonedImports(const std::string& segments_directory);

}  // namespace nuthatch
