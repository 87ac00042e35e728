#include "base/directory.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "base/error.h"
#include "base/hdfs/operations.h"
#include "base/path_lock.h"
#include "base/strings.h"

namespace nuthatch {
namespace {

namespace fs = std::filesystem;

void Check(const std::error_code& error, std::string_view action, std::string_view path) {
  if (!error) return;
  errno = error.value();
  ThrowSystemError(action, path);
}

// Where the path within its file system starts.
size_t RootOf(std::string_view path) {
  return IsRemote(path) ? std::min(path.find('/', path.find(':') + 3), path.size()) : 0;
}

// Otherwise it would become a local directory with a colon in its name.
void RefuseOtherSchemes(const std::string& path) {
  const size_t colon = path.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789");
  if (colon == 0 || colon == std::string::npos || path.compare(colon, 2, ":/") != 0 || IsRemote(path)) return;
  throw Error(path +
              " is neither a plain local path nor one that starts with hdfs://, webhdfs:// or swebhdfs://");
}

std::string_view WithoutTrailingSlashes(std::string_view path) {
  for (const size_t root = RootOf(path); path.size() > root + 1 && path.ends_with('/');)
    path.remove_suffix(1);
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
  return std::string(WithoutTrailingSlashes(path.substr(0, std::max(slash, RootOf(path)) + 1)));
}

std::string BaseName(std::string_view path) {
  path = WithoutTrailingSlashes(path);
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string StagingPath(std::string_view target) {
  return JoinPath(ParentPath(target), fmt::format(".{}.new", BaseName(target)));
}

std::string AbsolutePath(const std::string& path) {
  RefuseOtherSchemes(path);
  const size_t root = RootOf(path);
  const std::string within =
      root > 0 ? fs::path(path.substr(root)).lexically_normal() : fs::weakly_canonical(fs::absolute(path));
  return path.substr(0, root).append(WithoutTrailingSlashes(within));
}

std::optional<FileFacts> Examine(const std::string& path) {
  if (IsRemote(path)) return hdfs::Examine(path);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    if (errno != ENOENT && errno != ENOTDIR) ThrowSystemError("examine", path);
    return std::nullopt;
  }
  return FileFacts{S_ISDIR(status.st_mode), S_ISREG(status.st_mode), static_cast<uint64_t>(status.st_size),
                   status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec, status.st_ino};
}

bool Exists(const std::string& path) { return Examine(path).has_value(); }

bool IsDirectory(const std::string& path) {
  const std::optional<FileFacts> facts = Examine(path);
  return facts && facts->is_directory;
}

uint64_t FileSize(const std::string& path) {
  const std::optional<FileFacts> facts = Examine(path);
  if (facts && facts->is_regular) return facts->size;
  errno = !facts ? ENOENT : facts->is_directory ? EISDIR : ENOTSUP;
  ThrowSystemError("examine", path);
}

void RequireDirectory(const std::string& path, std::string_view what) {
  if (IsDirectory(path)) return;
  throw Error(
      fmt::format("no {} at {}: {}", what, path, Exists(path) ? "not a directory" : "no such directory"));
}

std::vector<std::string> ListDirectory(const std::string& path) {
  if (IsRemote(path)) return hdfs::List(path);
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
  RefuseOtherSchemes(path);
  if (IsRemote(path)) return hdfs::CreateDirectories(path);
  std::vector<std::string> parents_to_sync;
  // What is built under a hidden name is synced when it is published.
  const bool is_staged = std::ranges::any_of(Split(path, '/'), [](std::string_view name) {
    return name.starts_with('.') && name != "." && name != "..";
  });
  for (std::string each = path; !is_staged && !Exists(each); each = ParentPath(each)) {
    parents_to_sync.push_back(ParentPath(each));
  }
  std::error_code error;
  fs::create_directories(path, error);
  Check(error, "create", path);
  for (const std::string& parent : parents_to_sync) {
    if (access(parent.c_str(), R_OK) == 0) SyncPath(parent);
  }
}

void RemoveAll(const std::string& path) {
  if (IsRemote(path)) return hdfs::RemoveAll(path);
  std::error_code error;
  fs::remove_all(path, error);
  Check(error, "remove", path);
}

void RemoveIfEmpty(const std::string& path) {
  if (IsRemote(path)) return hdfs::RemoveIfEmpty(path);
  rmdir(path.c_str());
}

bool RenameUnlessTaken(const std::string& from, const std::string& to) {
  if (IsRemote(from) || IsRemote(to)) return hdfs::RenameUnlessTaken(from, to);
  if (std::rename(from.c_str(), to.c_str()) == 0) return true;
  if (errno != ENOTEMPTY && errno != EEXIST) ThrowSystemError("rename", from + " to " + to);
  return false;
}

void Rename(const std::string& from, const std::string& to) {
  if (RenameUnlessTaken(from, to)) return;
  errno = ENOTEMPTY;
  ThrowSystemError("rename", from + " to " + to);
}

void CopyTree(const std::string& from, const std::string& to) {
  if (IsDirectory(from)) {
    CreateDirectories(to);
    for (const std::string& name : ListDirectory(from)) CopyTree(JoinPath(from, name), JoinPath(to, name));
  } else if (IsRemote(from) || IsRemote(to) ||
             linkat(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    const InputFile original(from);
    if (IsRemote(to) && !IsRemote(from))
      return hdfs::Upload(Descriptor::Open(from, O_RDONLY).Get(), original.Size(), to);
    RemoveAll(to);  // It may be a link to `from`.
    OutputFile copy(to);
    ForEachPiece(original, [&](std::string_view piece) { copy.Write(piece); });
    copy.Close();
  }
}

void SyncPath(const std::string& path) {
  if (IsRemote(path)) return;  // HDFS answers only when a change is safe.
  if (fsync(Descriptor::Open(path, O_RDONLY).Get()) != 0) ThrowSystemError("sync", path);
}

void SyncTree(const std::string& path) {
  if (IsRemote(path)) return;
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
  } else if (IsRemote(target)) {
    hdfs::Exchange(from, target);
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

std::string LocalScratch(const std::string& path) {
  return IsRemote(path) ? CreateTemporaryDirectory() : path;
}

ScratchDirectory::ScratchDirectory(std::string path) : path_(std::move(path)) {
  if (!IsDirectory(path_) || !ListDirectory(path_).empty()) RemoveAll(path_);
  CreateDirectories(path_);
}

ScratchDirectory::~ScratchDirectory() {
  try {
    RemoveAll(path_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next writer removes it.
  }
}

StagingDirectory::StagingDirectory(std::string target)
    : target_(std::move(target)), scratch_(StagingPath(target_)) {}

void StagingDirectory::Publish() { PublishTree(Path(), target_); }

DirectoryLock::DirectoryLock(const std::string& path) {
  RequireDirectory(path, "directory");
  std::optional<DirectoryHold> hold = TryHoldDirectory(path);
  if (!hold) throw Error(fmt::format("another nutch command is writing to {}", path));
  directory_ = std::move(hold->local);
  lease_ = std::move(hold->lease);
}

}  // namespace nuthatch
