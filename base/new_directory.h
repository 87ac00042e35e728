#pragma once

#include <functional>
#include <string>

#include "base/directory.h"

namespace nuthatch {

// Locks and empties the staging directory of `target`, so that a second writer is refused.
DirectoryLock ClaimStaging(const std::string& target);

// Makes `path` from what `write` puts in the directory that it is given, whole or not at all. Throws if
// `path` holds anything already.
void WriteNewDirectory(const std::string& path, const std::function<void(const std::string&)>& write);

}  // namespace nuthatch
