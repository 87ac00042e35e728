#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "segment/segment_writer.h"

namespace nuthatch {

// Captures on their way to being segments, in a hidden directory among those. Its lock shows that its writer
// is alive. One that is destroyed unpublished stays for PublishAbandonedImports.
class ImportBatch {
 public:
  explicit ImportBatch(const std::string& segments_directory);

  // Takes over the batch at `path`, whose lock the caller has won.
  ImportBatch(std::string path, Descriptor lock);

  const std::string& Path() const { return path_; }

  // The segment's name, unless a later one is published first.
  std::string WishedName() const;

  // Each set of records must start with a fetch datum and hold a CaptureNote.
  SegmentWriter& Writer();

  // Returns the new segments, oldest first. No call may follow.
  std::vector<std::string> Publish();

 private:
  std::string path_;
  Descriptor lock_;
  std::optional<SegmentWriter> writer_;
};

// Publishes what writers that have died left in the directory, if it exists, and returns the new segments.
std::vector<std::string> PublishAbandonedImports(const std::string& segments_directory);

}  // namespace nuthatch
