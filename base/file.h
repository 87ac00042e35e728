#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

// Files, on this machine or on HDFS. Every failure throws an Error that names the file and the cause.

namespace nuthatch {
namespace hdfs {
class RangeReader;
}

// Whether the path starts with hdfs://, webhdfs:// or swebhdfs://.
bool IsRemote(std::string_view path);

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  // open(2), closed on exec. A remote file opens only for reading, as a whole copy under $TMPDIR.
  static Descriptor Open(const std::string& path, int flags);

  // An empty file under $TMPDIR that has no name.
  static Descriptor Temporary();

  int Get() const { return fd_; }

 private:
  int fd_ = -1;
};

// A file read at any offset, from any thread. It stays the same file when it is renamed.
class InputFile {
 public:
  explicit InputFile(std::string path);

  const std::string& Path() const { return path_; }
  uint64_t Size() const { return size_; }

  // Reads fewer than `count` bytes only at the end of the file.
  size_t Read(uint64_t offset, char* into, size_t count) const;

 private:
  friend class MappedFile;

  std::string path_;
  Descriptor descriptor_;
  std::shared_ptr<hdfs::RangeReader> remote_;
  uint64_t size_ = 0;
};

// A buffered file written from start to end. Bytes still buffered at destruction are dropped: call Close. A
// remote one is kept under $TMPDIR, and sent whole by Sync or Close.
class OutputFile {
 public:
  // Keeps the first `keep` bytes of an existing local file and writes after them.
  explicit OutputFile(std::string path, uint64_t keep = 0);

  const std::string& Path() const { return path_; }
  uint64_t Position() const { return flushed_ + buffer_.size(); }

  void Write(std::string_view bytes) {
    if (buffer_.size() + bytes.size() > kBufferBytes) return WriteThrough(bytes);
    buffer_.append(bytes);
  }

  // Hands buffered bytes to the kernel, so that they outlive this process.
  void Flush();

  // Flushes and waits for the disk.
  void Sync();

  // Flushes, without waiting for the disk: StagingDirectory::Publish does that.
  void Close();

 private:
  static constexpr size_t kBufferBytes = 128 << 10;

  void WriteThrough(std::string_view bytes);
  void WriteAll(std::string_view bytes);
  void SendIfRemote();

  std::string path_;
  Descriptor descriptor_;
  std::string buffer_;
  uint64_t flushed_;
  uint64_t sent_ = UINT64_MAX;
};

// A whole file mapped read-only. A remote one is downloaded first.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  MappedFile& operator=(MappedFile&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MappedFile();

  std::string_view Bytes() const { return bytes_; }

  // Lets go of the pages read so far, so that a long scan does not count as memory in use. They stay
  // readable.
  void ReleasePages() const;

 private:
  std::string_view bytes_;
};

// Reads until `count` bytes or the end, from a pipe too. `name` is for errors.
size_t ReadFully(int fd, char* into, size_t count, std::string_view name);

void WriteFully(int fd, std::string_view bytes, std::string_view name);

// Hands over all of a file, some megabytes at a time.
void ForEachPiece(const InputFile& file, const std::function<void(std::string_view)>& take);

// Reads pipes too.
std::string ReadFile(const std::string& path);

void WriteFile(const std::string& path, std::string_view bytes);

// Writes beside `path`, syncs and renames: a reader or a crash sees the old bytes or the new.
void ReplaceFile(const std::string& path, std::string_view bytes);

}  // namespace nuthatch
