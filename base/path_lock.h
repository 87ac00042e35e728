#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/file.h"

// Locks on a file or directory that its holder may remove or replace.

namespace nuthatch {
namespace hdfs {
class Lease;
}

// The kernel's lock. Empty if somebody else holds the lock, or if nothing is at `path`.
std::optional<Descriptor> TryLockPath(const std::string& path);

// What keeps other writers out of a directory: the kernel's lock or, on HDFS, a lease.
struct DirectoryHold {
  Descriptor local;
  std::shared_ptr<hdfs::Lease> lease;
};

// Empty if a live writer has it, or if nothing is at `path`.
std::optional<DirectoryHold> TryHoldDirectory(const std::string& path);

// Creates the file if need be, and waits for its lock.
Descriptor WaitForFileLock(const std::string& path);

}  // namespace nuthatch
