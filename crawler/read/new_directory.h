#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/directory.h"

namespace nuthatch {

// Locks and empties the staging directory of a local `target`, so that a second writer is refused. On HDFS
// the caller must take the lock.
std::optional<DirectoryLock> ClaimStaging(const std::string& target);

// Makes `path` from what `write` puts in the directory that it is given, whole or not at all. Throws if
// `path` holds anything already.
void WriteNewDirectory(const std::string& path, const std::function<void(const std::string&)>& write);

}  // namespace nuthatch
