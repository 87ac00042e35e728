#include "base/new_directory.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "base/error.h"

namespace nuthatch {

DirectoryLock ClaimStaging(const std::string& target) {
  const std::string staging = StagingPath(target);
  if (!IsDirectory(staging)) RemoveAll(staging);
  CreateDirectories(staging);
  DirectoryLock lock(staging);
  for (const std::string& name : ListDirectory(staging)) RemoveAll(JoinPath(staging, name));
  return lock;
}

void WriteNewDirectory(const std::string& path, const std::function<void(const std::string&)>& write) {
  const auto require_free = [&path] {
    if (!Exists(path) || (IsDirectory(path) && ListDirectory(path).empty())) return;
    throw Error(fmt::format("{} exists already; remove it or name another output directory", path));
  };
  require_free();
  CreateDirectories(ParentPath(path));
  const DirectoryLock lock = ClaimStaging(path);
  StagingDirectory staged(path);
  require_free();  // The lock's last holder may have just published.
  write(staged.Path());
  staged.Publish();
}

}  // namespace nuthatch
