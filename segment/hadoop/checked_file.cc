// ".NAME.crc" holds "crc\0", the chunk size, and the CRC-32 of each chunk of NAME, all big-endian.

#include "segment/hadoop/checked_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/bytes.h"
#include "base/directory.h"
#include "base/error.h"
#include "segment/hadoop/codec.h"

namespace nuthatch {
namespace {

constexpr std::string_view kChecksumMagic("crc\0", 4);
constexpr size_t kChecksumHeaderBytes = 8;
constexpr size_t kChunkBytes = 4096;
constexpr size_t kMaxChunkBytes = 1 << 20;
constexpr size_t kTransferBytes = 128 << 10;

std::string ChecksumPath(const std::string& path) {
  return JoinPath(ParentPath(path), fmt::format(".{}.crc", BaseName(path)));
}

std::string ChecksumsOf(std::string_view bytes, size_t chunk_bytes) {
  std::string sums;
  for (size_t at = 0; at < bytes.size(); at += chunk_bytes)
    AppendBigEndian(sums, Crc32(bytes.substr(at, chunk_bytes)));
  return sums;
}

std::optional<InputFile> OpenChecksums(const std::string& path) {
  return Exists(ChecksumPath(path)) ? std::optional<InputFile>(ChecksumPath(path)) : std::nullopt;
}

uint64_t LocalFileId(const std::string& path) { return Examine(path).value_or(FileFacts()).id; }

}  // namespace

CheckedOutput::CheckedOutput(const std::string& path) : data_(path), checksums_(ChecksumPath(path)) {
  std::string header(kChecksumMagic);
  AppendBigEndian<uint32_t>(header, kChunkBytes);
  checksums_.Write(header);
}

void CheckedOutput::WriteChunks(size_t bytes) {
  const std::string_view chunks(pending_.data(), bytes);
  checksums_.Write(ChecksumsOf(chunks, kChunkBytes));
  data_.Write(chunks);
  pending_.erase(0, bytes);
}

void CheckedOutput::Drain() {
  if (pending_.size() >= kTransferBytes) WriteChunks(pending_.size() / kChunkBytes * kChunkBytes);
}

void CheckedOutput::Close() {
  WriteChunks(pending_.size());
  data_.Close();
  checksums_.Close();
}

CheckedInput::CheckedInput(const std::string& path) : data_(path) {
  if (IsRemote(path)) checksums_ = OpenChecksums(path);
  // A writer may replace the table at any moment, and one version's checksums would condemn another's data.
  for (bool is_pair = IsRemote(path); !is_pair;) {
    const uint64_t id = LocalFileId(path);
    data_ = InputFile(path);
    checksums_ = OpenChecksums(path);
    is_pair = LocalFileId(path) == id;
  }
  if (!checksums_) return;
  char header[kChecksumHeaderBytes] = {};
  checksums_->Read(0, header, sizeof header);
  chunk_bytes_ = LoadBigEndian<uint32_t>(header + 4);
  if (std::string_view(header, 4) != kChecksumMagic || chunk_bytes_ == 0 || chunk_bytes_ > kMaxChunkBytes) {
    throw CorruptError(checksums_->Path(), 0, "not a Hadoop checksum file");
  }
  if (checksums_->Size() > kChecksumHeaderBytes + (Size() + chunk_bytes_ - 1) / chunk_bytes_ * 4) {
    throw CorruptError(path, Size(), "the file is cut short; its checksum file describes a longer one");
  }
}

void CheckedInput::Load(uint64_t offset, size_t count) {
  if (offset > Size()) throw CorruptError(Path(), Size(), "the file is cut short");
  const bool holds_the_end = offset >= start_ && start_ + size_ == Size();
  if (holds_the_end) return;
  // A look-up reads little; a scan soon reads much.
  const bool sequential = offset >= start_ && offset <= start_ + size_ + kTransferBytes;
  read_ahead_ = std::clamp(sequential ? read_ahead_ * 4 : 0, 2 * kChunkBytes, kTransferBytes);

  start_ = offset / chunk_bytes_ * chunk_bytes_;
  const uint64_t end =
      (offset + std::max(count, read_ahead_) + chunk_bytes_ - 1) / chunk_bytes_ * chunk_bytes_;
  size_ = std::min(end, Size()) - start_;
  if (buffer_.size() < size_ || buffer_.size() > size_ + (4 << 20)) buffer_ = std::string(size_, '\0');
  if (data_.Read(start_, buffer_.data(), size_) != size_)
    throw CorruptError(Path(), start_, "the file has shrunk");
  if (checksums_) Verify();
}

void CheckedInput::Verify() {
  const std::string actual = ChecksumsOf({buffer_.data(), size_}, chunk_bytes_);
  std::string stored(actual.size(), '\0');
  stored.resize(
      checksums_->Read(kChecksumHeaderBytes + start_ / chunk_bytes_ * 4, stored.data(), stored.size()));
  if (actual == stored) return;
  const auto same = std::mismatch(stored.begin(), stored.end(), actual.begin()).first - stored.begin();
  size_ = 0;
  throw CorruptError(Path(), start_ + static_cast<size_t>(same) / 4 * chunk_bytes_,
                     fmt::format("the {} bytes from there are cut short or changed: they do not match {}",
                                 chunk_bytes_, BaseName(checksums_->Path())));
}

}  // namespace nuthatch
