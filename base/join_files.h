#pragma once

#include <string>
#include <vector>

namespace nuthatch {

// Throws if JoinRemoteFiles could not work under `path`. Any local path will do.
void RequireJoinable(const std::string& path);

// Moves the bytes of `rest`, in order, to the end of `first`, and so removes those files. All lie in one
// directory on HDFS, which hands over their blocks and copies nothing.
void JoinRemoteFiles(const std::string& first, std::vector<std::string> rest);

}  // namespace nuthatch
