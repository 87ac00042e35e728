#include "base/directory.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "base/error.h"

namespace nuthatch {
namespace {

namespace fs = std::filesystem;

void Check(const std::error_code& error, std::string_view action, std::string_view path) {
  if (!error) return;
  errno = error.value();
  ThrowSystemError(action, path);
}

std::string_view WithoutTrailingSlashes(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return path;
}

void CollectTree(const std::string& path, std::vector<std::string>& paths) {
  if (IsDirectory(path)) {
    for (const std::string& name : ListDirectory(path)) CollectTree(JoinPath(path, name), paths);
  }
  paths.push_back(path);
}

}  // namespace

std::string JoinPath(std::string_view directory, std::string_view name) {
  return fmt::format("{}{}{}", directory, directory.empty() || directory.ends_with('/') ? "" : "/", name);
}

std::string ParentPath(std::string_view path) {
  path = WithoutTrailingSlashes(path);
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(WithoutTrailingSlashes(path.substr(0, slash + 1)));
}

std::string BaseName(std::string_view path) {
  path = WithoutTrailingSlashes(path);
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string StagingPath(std::string_view target) {
  return JoinPath(ParentPath(target), fmt::format(".{}.new", BaseName(target)));
}

bool Exists(const std::string& path) {
  std::error_code error;
  const bool exists = fs::exists(path, error);
  Check(error, "examine", path);
  return exists;
}

bool IsDirectory(const std::string& path) { return Exists(path) && fs::is_directory(path); }

uint64_t FileSize(const std::string& path) {
  std::error_code error;
  const uint64_t size = fs::file_size(path, error);
  Check(error, "examine", path);
  return size;
}

void RequireDirectory(const std::string& path, std::string_view what) {
  if (IsDirectory(path)) return;
  throw Error(
      fmt::format("no {} at {}: {}", what, path, Exists(path) ? "not a directory" : "no such directory"));
}

std::vector<std::string> ListDirectory(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  Check(error, "list", path);
  std::sort(names.begin(), names.end());
  return names;
}

void CreateDirectories(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  Check(error, "create", path);
}

void RemoveAll(const std::string& path) {
  std::error_code error;
  fs::remove_all(path, error);
  Check(error, "remove", path);
}

void Rename(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) ThrowSystemError("rename", from + " to " + to);
}

void SyncPath(const std::string& path) {
  if (fsync(Descriptor::Open(path, O_RDONLY).Get()) != 0) ThrowSystemError("sync", path);
}

void SyncTree(const std::string& path) {
  std::vector<std::string> paths;
  CollectTree(path, paths);
  // Starting all write-backs first lets them share the disk's time and one journal commit.
  for (const std::string& each : paths) {
    sync_file_range(Descriptor::Open(each, O_RDONLY).Get(), 0, 0, SYNC_FILE_RANGE_WRITE);
  }
  for (const std::string& each : paths) SyncPath(each);
}

void PublishTree(const std::string& from, const std::string& target) {
  SyncTree(from);
  if (!Exists(target)) {
    Rename(from, target);
  } else if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) != 0) {
    ThrowSystemError("replace", target);
  }
  SyncPath(ParentPath(target));
}

std::string CreateTemporaryDirectory() {
  std::string path = fs::temp_directory_path() / "nuthatch-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) ThrowSystemError("create", path);
  return path;
}

ScratchDirectory::ScratchDirectory(std::string path) : path_(std::move(path)) {
  if (!IsDirectory(path_) || !fs::is_empty(path_)) RemoveAll(path_);
  CreateDirectories(path_);
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

StagingDirectory::StagingDirectory(std::string target)
    : target_(std::move(target)), scratch_(StagingPath(target_)) {}

void StagingDirectory::Publish() { PublishTree(Path(), target_); }

DirectoryLock::DirectoryLock(const std::string& path)
    : directory_(Descriptor::Open(path, O_RDONLY | O_DIRECTORY)) {
  if (flock(directory_.Get(), LOCK_EX | LOCK_NB) == 0) return;
  if (errno == EWOULDBLOCK) throw Error(fmt::format("another nutch command is writing to {}", path));
  ThrowSystemError("lock", path);
}

}  // namespace nuthatch
