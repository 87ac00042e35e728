#include "crawler/read/new_directory.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "base/error.h"

namespace nuthatch {

std::optional<DirectoryLock> ClaimStaging(const std::string& target) {
  if (IsRemote(target)) return std::nullopt;
  const std::string staging = StagingPath(target);
  if (!IsDirectory(staging)) RemoveAll(staging);
  CreateDirectories(staging);
  std::optional<DirectoryLock> lock(std::in_place, staging);
  for (const std::string& name : ListDirectory(staging)) RemoveAll(JoinPath(staging, name));
  return lock;
}

void WriteNewDirectory(const std::string& path, const std::function<void(const std::string&)>& write) {
  if (Exists(path) && !(IsDirectory(path) && ListDirectory(path).empty())) {
    throw Error(fmt::format("{} exists already; remove it or name another output directory", path));
  }
  CreateDirectories(ParentPath(path));
  const std::optional<DirectoryLock> lock = ClaimStaging(path);
  StagingDirectory staged(path);
  write(staged.Path());
  staged.Publish();
}

}  // namespace nuthatch
