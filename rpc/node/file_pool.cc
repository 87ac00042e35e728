#include "rpc/node/file_pool.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "base/directory.h"
#include "base/error.h"
#include "shard/manifest.h"

namespace nuthatch::rpc {

FilePool::FilePool(const std::string& directory)
    : whole_(JoinPath(directory, "files")), partial_(JoinPath(directory, "partial")) {
  CreateDirectories(whole_);
  CreateDirectories(partial_);
}

bool FilePool::Has(const ReleaseFile& file) const { return Exists(JoinPath(whole_, file.hash)); }

uint64_t FilePool::Arrived(const ReleaseFile& file) const {
  const std::string path = JoinPath(partial_, file.hash);
  return Exists(path) ? std::min(FileSize(path), file.bytes) : 0;
}

void FilePool::Append(const ReleaseFile& file, uint64_t offset, std::string_view bytes) {
  if (offset != Arrived(file) || bytes.size() > file.bytes - offset) {
    throw Error(fmt::format("a piece of {} is out of place", file.name));
  }
  OutputFile out(JoinPath(partial_, file.hash), offset);
  out.Write(bytes);
  out.Close();
}

bool FilePool::Confirm(const ReleaseFile& file) {
  const bool is_whole = Has(file);
  const std::string path = JoinPath(is_whole ? whole_ : partial_, file.hash);
  if (!Exists(path) || shard::ContentHash(MappedFile(path).Bytes()) != file.hash) {
    RemoveAll(path);
    return false;
  }
  if (is_whole) return true;
  SyncPath(path);
  Rename(path, JoinPath(whole_, file.hash));
  return true;
}

void FilePool::Link(const ReleaseFile& file, const std::string& path) const {
  if (link(JoinPath(whole_, file.hash).c_str(), path.c_str()) != 0) ThrowSystemError("link", path);
}

std::string FilePool::Read(const std::string& hash, uint64_t offset) const {
  RequireHash(hash);
  std::string piece(kPieceBytes, '\0');
  piece.resize(InputFile(JoinPath(whole_, hash)).Read(offset, piece.data(), piece.size()));
  return piece;
}

void FilePool::Sweep(const std::set<std::string>& spared) {
  for (const std::string& directory : {whole_, partial_}) {
    for (const std::string& hash : ListDirectory(directory)) {
      const std::string path = JoinPath(directory, hash);
      if (!spared.contains(hash) && std::filesystem::hard_link_count(path) == 1) RemoveAll(path);
    }
  }
}

uint64_t FilePool::UsedBytes() const {
  uint64_t bytes = 0;
  for (const std::string& directory : {whole_, partial_}) {
    for (const std::string& hash : ListDirectory(directory)) bytes += FileSize(JoinPath(directory, hash));
  }
  return bytes;
}

}  // namespace nuthatch::rpc
