#include "base/path_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

#include "base/directory.h"
#include "base/error.h"
#include "base/hdfs/lease.h"

namespace nuthatch {
namespace {

// False too if the last holder took the file away from `path`.
bool LockAtPath(const Descriptor& file, const std::string& path, int operation) {
  if (flock(file.Get(), operation) != 0) {
    if (errno == EWOULDBLOCK || errno == EINTR) return false;
    ThrowSystemError("lock", path);
  }
  struct stat held{};
  struct stat named{};
  return fstat(file.Get(), &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace

std::optional<Descriptor> TryLockPath(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.Get() < 0 && errno != ENOENT) ThrowSystemError("open", path);
  if (file.Get() < 0 || !LockAtPath(file, path, LOCK_EX | LOCK_NB)) return std::nullopt;
  return file;
}

std::optional<DirectoryHold> TryHoldDirectory(const std::string& path) {
  if (!IsRemote(path)) {
    if (std::optional<Descriptor> lock = TryLockPath(path)) return DirectoryHold{.local = std::move(*lock)};
    return std::nullopt;
  }
  try {
    if (std::shared_ptr<hdfs::Lease> lease = hdfs::Lease::Take(path))
      return DirectoryHold{.lease = std::move(lease)};
  } catch (const Error&) {
    if (Exists(path)) throw;
  }
  return std::nullopt;
}

Descriptor WaitForFileLock(const std::string& path) {
  while (true) {
    Descriptor file = Descriptor::Open(path, O_RDWR | O_CREAT);
    if (LockAtPath(file, path, LOCK_EX)) return file;
  }
}

}  // namespace nuthatch
