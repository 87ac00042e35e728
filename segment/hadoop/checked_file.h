#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"

// Files with the hidden checksum file that Hadoop keeps beside each local one. SequenceFiles have no
// checksums of their own, so without it a flipped bit, or a cut between two records, would pass unseen.

namespace nuthatch {

class CheckedOutput {
 public:
  explicit CheckedOutput(const std::string& path);

  uint64_t Position() const { return data_.Position() + pending_.size(); }

  // Bytes may be appended here directly. Call Drain after each record.
  std::string& Pending() { return pending_; }
  void Drain();

  void Close();

 private:
  void WriteChunks(size_t bytes);

  OutputFile data_;
  OutputFile checksums_;
  std::string pending_;
};

// Verifies what it reads, if the checksum file is there. Not thread-safe.
class CheckedInput {
 public:
  explicit CheckedInput(const std::string& path);

  const std::string& Path() const { return data_.Path(); }
  uint64_t Size() const { return data_.Size(); }

  // At least `count` bytes from `offset`, unless the file ends first. The view lasts until the next call.
  std::string_view Window(uint64_t offset, size_t count) {
    if (offset < start_ || offset + count > start_ + size_) Load(offset, count);
    return {buffer_.data() + (offset - start_), static_cast<size_t>(start_ + size_ - offset)};
  }

 private:
  void Load(uint64_t offset, size_t count);
  void Verify();

  InputFile data_;
  std::optional<InputFile> checksums_;
  size_t chunk_bytes_ = 1;
  size_t read_ahead_ = 0;
  std::string buffer_;
  uint64_t start_ = 0;
  size_t size_ = 0;
};

}  // namespace nuthatch
