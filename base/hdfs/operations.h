#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/directory.h"

// What base/file.h and base/directory.h do for a path on HDFS.

namespace nuthatch::hdfs {

// Names that start with this are leases and exchanges in progress. List leaves them out.
inline constexpr std::string_view kOwnPrefix = ".nuthatch-";

std::optional<FileFacts> Examine(const std::string& path);
std::vector<std::string> List(const std::string& path);
void CreateDirectories(const std::string& path);
void RemoveAll(const std::string& path);
void RemoveIfEmpty(const std::string& path);
bool RenameUnlessTaken(const std::string& from, const std::string& to);

// Swaps two trees. HDFS cannot, so it takes several renames; whoever finds `target` missing between two of
// them does the next.
void Exchange(const std::string& from, const std::string& target);

// Creates or replaces `path` with the first bytes of an open local file.
void Upload(int file, uint64_t bytes, const std::string& path);

}  // namespace nuthatch::hdfs
