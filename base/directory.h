#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

// Paths and directories, on this machine or on HDFS. Every failure throws an Error that names the path and
// the cause.

namespace nuthatch {
namespace hdfs {
class Lease;
}

std::string JoinPath(std::string_view directory, std::string_view name);

// Both ignore trailing slashes. The parent of a bare name is ".".
std::string ParentPath(std::string_view path);
std::string BaseName(std::string_view path);

// The hidden sibling under which `target` is built before it is published.
std::string StagingPath(std::string_view target);

// From the root, with no "." or "..", and with the links resolved in as much of it as exists.
std::string AbsolutePath(const std::string& path);

struct FileFacts {
  bool is_directory;
  bool is_regular;
  uint64_t size;
  int64_t modified_nanos;  // Since 1970.
  uint64_t id;             // The inode's number, which a rename keeps.
};

// Follows links. Empty if nothing is there.
std::optional<FileFacts> Examine(const std::string& path);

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

// Removes a directory if there is nothing in it. Never throws.
void RemoveIfEmpty(const std::string& path);

// Replaces a file or an empty directory.
void Rename(const std::string& from, const std::string& to);

// The same, but false if `to` is a directory that holds something.
bool RenameUnlessTaken(const std::string& from, const std::string& to);

// Copies a file or a tree to a new path whose parent exists: by hard links where it can, and otherwise byte
// by byte, also to, from and within HDFS.
void CopyTree(const std::string& from, const std::string& to);

// Waits until a file's bytes, or a directory's entries, are on disk.
void SyncPath(const std::string& path);

// The same for a directory and everything under it.
void SyncTree(const std::string& path);

// Syncs the tree at `from` and puts it at `target`, all at once. What was at `target` is left at `from`.
void PublishTree(const std::string& from, const std::string& target);

// Makes a directory of the caller's own under $TMPDIR.
std::string CreateTemporaryDirectory();

// For a ScratchDirectory that must be on this machine: `path`, or a new temporary one if that is remote.
std::string LocalScratch(const std::string& path);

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

// The sole right to write in an existing directory. It cannot go stale: the kernel holds it or, on HDFS, it
// lapses by itself.
class DirectoryLock {
 public:
  // Throws if another writer has it.
  explicit DirectoryLock(const std::string& path);

 private:
  Descriptor directory_;
  std::shared_ptr<hdfs::Lease> lease_;
};

}  // namespace nuthatch
