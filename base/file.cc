#include "base/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "base/directory.h"
#include "base/error.h"
#include "base/hdfs/operations.h"
#include "base/hdfs/range_reader.h"

namespace nuthatch {
namespace {

// Calls `read(into, count, done)` until the count is reached or it returns 0.
template <typename Read>
size_t RepeatRead(char* into, size_t count, std::string_view name, Read read) {
  size_t done = 0;
  while (done < count) {
    const ssize_t got = read(into + done, count - done, done);
    if (got == 0) break;
    if (got > 0) {
      done += static_cast<size_t>(got);
    } else if (errno != EINTR) {
      ThrowSystemError("read", name);
    }
  }
  return done;
}

Descriptor Download(const InputFile& file) {
  Descriptor copy = Descriptor::Temporary();
  ForEachPiece(file, [&](std::string_view piece) {
    WriteFully(copy.Get(), piece, "a temporary copy of " + file.Path());
  });
  lseek(copy.Get(), 0, SEEK_SET);
  return copy;
}

}  // namespace

bool IsRemote(std::string_view path) {
  return path.starts_with("hdfs://") || path.starts_with("webhdfs://") || path.starts_with("swebhdfs://");
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Descriptor Descriptor::Open(const std::string& path, int flags) {
  if (IsRemote(path)) {
    if (flags != O_RDONLY) throw Error(path + " is on HDFS, and this needs a local path");
    return Download(InputFile(path));
  }
  const int fd = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (fd < 0) ThrowSystemError((flags & O_CREAT) != 0 ? "create" : "open", path);
  return Descriptor(fd);
}

Descriptor Descriptor::Temporary() {
  std::string path = std::filesystem::temp_directory_path() / "nuthatch-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (file.Get() < 0) ThrowSystemError("create", path);
  unlink(path.c_str());
  return file;
}

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  if (IsRemote(path_)) {
    remote_ = std::make_shared<hdfs::RangeReader>(path_);
    size_ = remote_->Size();
    return;
  }
  descriptor_ = Descriptor::Open(path_, O_RDONLY);
  struct stat status{};
  if (fstat(descriptor_.Get(), &status) != 0) ThrowSystemError("examine", path_);
  if (S_ISDIR(status.st_mode)) throw Error(path_ + " is a directory, not a file");
  size_ = static_cast<uint64_t>(status.st_size);
}

size_t InputFile::Read(uint64_t offset, char* into, size_t count) const {
  if (remote_) return remote_->Read(offset, into, count);
  return RepeatRead(into, count, path_, [&](char* at, size_t wanted, size_t done) {
    return pread(descriptor_.Get(), at, wanted, static_cast<off_t>(offset + done));
  });
}

OutputFile::OutputFile(std::string path, uint64_t keep)
    : path_(std::move(path)),
      descriptor_(IsRemote(path_) && keep == 0
                      ? Descriptor::Temporary()
                      : Descriptor::Open(path_, O_WRONLY | O_CREAT | O_APPEND | (keep == 0 ? O_TRUNC : 0))),
      flushed_(keep) {
  if (keep > 0 && ftruncate(descriptor_.Get(), static_cast<off_t>(keep)) != 0) ThrowSystemError("cut", path_);
}

void OutputFile::WriteThrough(std::string_view bytes) {
  Flush();
  if (bytes.size() < kBufferBytes) {
    buffer_.append(bytes);
  } else {
    WriteAll(bytes);
  }
}

void OutputFile::WriteAll(std::string_view bytes) {
  WriteFully(descriptor_.Get(), bytes, path_);
  flushed_ += bytes.size();
}

void OutputFile::Flush() {
  WriteAll(buffer_);
  buffer_.clear();
}

void OutputFile::SendIfRemote() {
  if (!IsRemote(path_) || sent_ == flushed_) return;
  hdfs::Upload(descriptor_.Get(), flushed_, path_);
  sent_ = flushed_;
}

void OutputFile::Sync() {
  Flush();
  SendIfRemote();
  if (!IsRemote(path_) && fdatasync(descriptor_.Get()) != 0) ThrowSystemError("sync", path_);
}

void OutputFile::Close() {
  Flush();
  SendIfRemote();
  descriptor_ = Descriptor();
  std::string().swap(buffer_);
}

MappedFile::MappedFile(const std::string& path) {
  const InputFile file(path);
  if (file.Size() == 0) return;
  const Descriptor copy = file.remote_ ? Download(file) : Descriptor();
  const int fd = (file.remote_ ? copy : file.descriptor_).Get();
  const void* start = mmap(nullptr, file.Size(), PROT_READ, MAP_SHARED, fd, 0);
  if (start == MAP_FAILED) ThrowSystemError("map", path);
  bytes_ = {static_cast<const char*>(start), file.Size()};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

void MappedFile::ReleasePages() const {
  if (!bytes_.empty()) madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

size_t ReadFully(int fd, char* into, size_t count, std::string_view name) {
  return RepeatRead(into, count, name,
                    [fd](char* at, size_t wanted, size_t) { return read(fd, at, wanted); });
}

void WriteFully(int fd, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t wrote = write(fd, bytes.data(), bytes.size());
    if (wrote < 0 && errno != EINTR) ThrowSystemError("write", name);
    if (wrote > 0) bytes.remove_prefix(static_cast<size_t>(wrote));
  }
}

void ForEachPiece(const InputFile& file, const std::function<void(std::string_view)>& take) {
  std::string piece(std::min<uint64_t>(file.Size(), 8 << 20), '\0');
  for (uint64_t offset = 0; offset < file.Size(); offset += piece.size())
    take({piece.data(), file.Read(offset, piece.data(), piece.size())});
}

std::string ReadFile(const std::string& path) {
  constexpr size_t kMaxStreamedBytes = 64 << 20;
  const Descriptor file = Descriptor::Open(path, O_RDONLY);
  struct stat status{};
  if (fstat(file.Get(), &status) != 0) ThrowSystemError("examine", path);
  const auto stated = static_cast<size_t>(status.st_size);  // Pipes and /proc state nothing.
  const size_t most = stated + kMaxStreamedBytes;
  std::string bytes;
  size_t size = 0;
  do {
    if (size > most) throw Error(fmt::format("{} gives over {} MiB", path, kMaxStreamedBytes >> 20));
    bytes.resize(std::min(std::max(size * 2, stated) + 4096, most + 1));
    size += ReadFully(file.Get(), bytes.data() + size, bytes.size() - size, path);
  } while (size == bytes.size());
  bytes.resize(size);
  return bytes;
}

void WriteFile(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.Write(bytes);
  file.Close();
}

void ReplaceFile(const std::string& path, std::string_view bytes) {
  OutputFile file(StagingPath(path));
  file.Write(bytes);
  file.Sync();
  Rename(file.Path(), path);
  SyncPath(ParentPath(path));
}

}  // namespace nuthatch
