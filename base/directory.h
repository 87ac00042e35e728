#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

// Paths and directories. Every failure throws an Error that names the path and the cause.

namespace nuthatch {

std::string JoinPath(std::string_view directory, std::string_view name);

// Both ignore trailing slashes. The parent of a bare name is ".".
std::string ParentPath(std::string_view path);
std::string BaseName(std::string_view path);

// The hidden sibling under which `target` is built before it is published.
std::string StagingPath(std::string_view target);

bool Exists(const std::string& path);
bool IsDirectory(const std::string& path);
uint64_t FileSize(const std::string& path);

// Throws "no WHAT at PATH" unless `path` is a directory.
void RequireDirectory(const std::string& path, std::string_view what);

// The names in a directory, sorted, hidden ones included.
std::vector<std::string> ListDirectory(const std::string& path);

void CreateDirectories(const std::string& path);

// Removes a file or a tree. A missing path is no error.
void RemoveAll(const std::string& path);

void Rename(const std::string& from, const std::string& to);

// Waits until a file's bytes, or a directory's entries, are on disk.
void SyncPath(const std::string& path);

// The same for a directory and everything under it.
void SyncTree(const std::string& path);

// Syncs the tree at `from` and puts it at `target` with one rename. What was at `target` is left at `from`.
void PublishTree(const std::string& from, const std::string& target);

// Makes a directory of the caller's own under $TMPDIR.
std::string CreateTemporaryDirectory();

// An empty directory that is removed, with its contents, on destruction. One that a killed process left
// at the same path is removed first, so the caller must hold the lock that covers `path`.
class ScratchDirectory {
 public:
  explicit ScratchDirectory(std::string path);
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const std::string& Path() const { return path_; }

 private:
  std::string path_;
};

// A scratch directory beside `target` that can take the target's place.
class StagingDirectory {
 public:
  explicit StagingDirectory(std::string target);

  const std::string& Path() const { return scratch_.Path(); }

  // Syncs the tree and swaps it in with one rename. What was at the target goes when this object does.
  void Publish();

 private:
  std::string target_;
  ScratchDirectory scratch_;
};

// The sole right to write in an existing directory. The kernel holds it, so it cannot go stale.
class DirectoryLock {
 public:
  // Throws if another writer has it.
  explicit DirectoryLock(const std::string& path);

 private:
  Descriptor directory_;
};

}  // namespace nuthatch
