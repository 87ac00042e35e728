#include "base/directory_claim.h"

#include <unistd.h>

#include <thread>

#include "base/directory.h"
#include "base/error.h"
#include "base/hdfs/client.h"
#include "base/path_lock.h"
#include "base/progress.h"

namespace nuthatch {

std::optional<DirectoryClaim> DirectoryClaim::Try(const std::string& path) {
  std::optional<DirectoryHold> hold = TryHoldDirectory(path);
  if (!hold) return std::nullopt;
  return DirectoryClaim(std::make_shared<DirectoryHold>(std::move(*hold)));
}

DirectoryClaim DirectoryClaim::Await(const std::string& path, std::string_view message) {
  for (bool is_first = true;; is_first = false) {
    if (std::optional<DirectoryClaim> claim = Try(path)) return std::move(*claim);
    RequireDirectory(path, "directory");
    if (is_first) Log(message);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

bool MayWriteIn(const std::string& directory) {
  if (!Exists(directory)) return MayWriteIn(ParentPath(directory));
  if (!IsRemote(directory)) return access(directory.c_str(), W_OK) == 0;
  if (directory.contains("/.snapshot/")) return false;  // Whatever its permissions say.
  const hdfs::Answer answer =
      hdfs::Ask({.method = "GET", .path = directory, .query = "op=CHECKACCESS&fsaction=-wx"});
  if (answer.exception.ends_with("AccessControlException")) return false;
  answer.Require("examine", directory);
  return true;
}

}  // namespace nuthatch
