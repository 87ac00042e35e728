#include "crawler/read/new_directory.h"

#include <fmt/core.h>

#include "base/directory.h"
#include "base/error.h"

namespace nuthatch {

void WriteNewDirectory(const std::string& path, const std::function<void(const std::string&)>& write) {
  if (Exists(path) && !(IsDirectory(path) && ListDirectory(path).empty())) {
    throw Error(fmt::format("{} exists already; remove it or name another output directory", path));
  }
  CreateDirectories(ParentPath(path));
  StagingDirectory staged(path);
  write(staged.Path());
  staged.Publish();
}

}  // namespace nuthatch
