#include "base/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/directory.h"
#include "base/error.h"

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

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Descriptor Descriptor::Open(const std::string& path, int flags) {
  const int fd = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (fd < 0) ThrowSystemError((flags & O_CREAT) != 0 ? "create" : "open", path);
  return Descriptor(fd);
}

InputFile::InputFile(std::string path)
    : path_(std::move(path)), descriptor_(Descriptor::Open(path_, O_RDONLY)) {
  struct stat status {};
  if (fstat(descriptor_.Get(), &status) != 0) ThrowSystemError("examine", path_);
  if (S_ISDIR(status.st_mode)) throw Error(path_ + " is a directory, not a file");
  size_ = static_cast<uint64_t>(status.st_size);
}

size_t InputFile::Read(uint64_t offset, char* into, size_t count) const {
  return RepeatRead(into, count, path_, [&](char* at, size_t wanted, size_t done) {
    return pread(descriptor_.Get(), at, wanted, static_cast<off_t>(offset + done));
  });
}

OutputFile::OutputFile(std::string path, uint64_t keep)
    : path_(std::move(path)),
      descriptor_(Descriptor::Open(path_, O_WRONLY | O_CREAT | O_APPEND | (keep == 0 ? O_TRUNC : 0))),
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
  while (!bytes.empty()) {
    const ssize_t wrote = write(descriptor_.Get(), bytes.data(), bytes.size());
    if (wrote < 0 && errno == EINTR) continue;
    if (wrote < 0) ThrowSystemError("write", path_);
    bytes.remove_prefix(static_cast<size_t>(wrote));
    flushed_ += static_cast<uint64_t>(wrote);
  }
}

void OutputFile::Flush() {
  WriteAll(buffer_);
  buffer_.clear();
}

void OutputFile::Sync() {
  Flush();
  if (fdatasync(descriptor_.Get()) != 0) ThrowSystemError("sync", path_);
}

void OutputFile::Close() {
  Flush();
  descriptor_ = Descriptor();
  std::string().swap(buffer_);
}

MappedFile::MappedFile(const std::string& path) {
  const InputFile file(path);
  if (file.Size() == 0) return;
  const void* start = mmap(nullptr, file.Size(), PROT_READ, MAP_SHARED, file.descriptor_.Get(), 0);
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

std::string ReadFile(const std::string& path) {
  const Descriptor file = Descriptor::Open(path, O_RDONLY);
  std::string bytes;
  size_t size = 0;
  do {
    bytes.resize(size * 2 + 4096);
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
