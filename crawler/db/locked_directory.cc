#include "crawler/db/locked_directory.h"

#include "base/error.h"

namespace nuthatch {

LockedDirectory::LockedDirectory(std::string path, bool force)
    : path_(std::move(path)), created_(!Exists(path_)) {
  CreateDirectories(path_);
  lock_.emplace(path_);
  if (const std::string mark = JoinPath(path_, ".locked"); !force && Exists(mark)) {
    throw Error(mark + " says that Apache Nutch is writing there; if it is not, remove that file");
  }
  work_.emplace(JoinPath(path_, ".work"));
}

LockedDirectory::~LockedDirectory() {
  work_.reset();
  if (IsRemote(path_)) lock_.reset();  // It lies inside.
  if (created_) RemoveIfEmpty(path_);
}

void LockedDirectory::Publish(std::string_view table) const {
  const std::string target = JoinPath(path_, table);
  CreateDirectories(ParentPath(target));
  PublishTree(JoinPath(Work(), table), target);
}

}  // namespace nuthatch
