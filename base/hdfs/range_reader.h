#pragma once

#include <cstdint>
#include <mutex>
#include <string>

namespace nuthatch::hdfs {

// Reads a file on HDFS by ranges, which grow while the reading goes straight on. It asks by the file's id, so
// it never gets the bytes of another that has taken the name. Thread-safe.
class RangeReader {
 public:
  explicit RangeReader(std::string path);
  RangeReader(const RangeReader&) = delete;
  RangeReader& operator=(const RangeReader&) = delete;
  ~RangeReader();

  uint64_t Size() const { return size_; }

  // As InputFile::Read.
  size_t Read(uint64_t offset, char* into, size_t count);

 private:
  void Fill(uint64_t offset, size_t wanted);

  std::string path_;
  uint64_t id_;
  uint64_t size_;
  std::mutex mutex_;
  uint64_t window_start_ = 0;
  std::string window_;
};

}  // namespace nuthatch::hdfs
