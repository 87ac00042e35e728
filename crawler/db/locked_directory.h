#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/directory.h"

namespace nuthatch {

// The sole right to rewrite the tables of a database or a web graph. Nothing changes before Publish.
class LockedDirectory {
 public:
  // Creates the directory if need be, and removes it again if it stays empty. Throws if another writer has
  // it, or, unless `force`, if Apache Nutch's lock file is there.
  explicit LockedDirectory(std::string path, bool force = false);
  LockedDirectory(const LockedDirectory&) = delete;
  LockedDirectory& operator=(const LockedDirectory&) = delete;
  ~LockedDirectory();

  const std::string& Path() const { return path_; }

  // Where jobs' outputs go. It lasts as long as this object.
  const std::string& Work() const { return work_->Path(); }

  // Puts the table of that name in Work() in place of the directory's, and leaves that one in Work().
  void Publish(std::string_view table) const;

 private:
  std::string path_;
  bool created_;
  std::optional<DirectoryLock> lock_;
  std::optional<ScratchDirectory> work_;
};

}  // namespace nuthatch
