#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/child_process.h"
#include "base/directory.h"
#include "cli/arguments.h"

namespace nuthatch {

// The files that a user's commands find in their working directory, as with Hadoop Streaming's -files.
class StreamFiles {
 public:
  // Takes -files and -file. Throws for a file that is missing, and for two of one name.
  explicit StreamFiles(Arguments& arguments);

  // Call it once, before the rest.
  void Gather(bool for_cluster);

  // For Job::files.
  const std::vector<std::string>& Paths() const { return paths_; }

  // Makes the command start among the files. Warns if it names a file that a cluster's tasks will not have.
  void Prepare(ChildProcess::Options& command) const;

 private:
  std::vector<std::string> paths_;
  bool for_cluster_ = false;
  std::optional<ScratchDirectory> copies_;
};

}  // namespace nuthatch
