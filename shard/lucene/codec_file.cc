#include "shard/lucene/codec_file.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <charconv>
#include <random>

#include "base/error.h"
#include "base/file.h"
#include "base/strings.h"

namespace nuthatch::shard {
namespace {

constexpr uint32_t kCodecMagic = 0x3FD76C17;
constexpr size_t kOutputBufferBytes = 128 << 10;

// Returns the checksum that the footer claims.
uint64_t ReadFooter(DataInput file) {
  if (file.size() < kFooterSize) file.Fail("the file is too short to be Lucene's");
  file.Seek(file.size() - kFooterSize);
  if (file.ReadBigEndianInt() != ~kCodecMagic || file.ReadBigEndianInt() != 0) {
    file.Fail("the footer is missing; the file may be truncated");
  }
  return file.ReadBigEndianLong();
}

}  // namespace

SegmentId RandomSegmentId() {
  std::random_device random;
  SegmentId id;
  std::generate(id.begin(), id.end(), [&] { return static_cast<uint8_t>(random()); });
  return id;
}

CodecName ReadCodecName(DataInput& input) {
  if (input.ReadBigEndianInt() != kCodecMagic)
    input.At(0).Fail("the file does not start with a Lucene header");
  const std::string_view codec = input.ReadString();
  return {codec, input.ReadBigEndianInt()};
}

void CheckCodec(DataInput& input, const FileFormat& format) {
  const CodecName found = ReadCodecName(input);
  if (found.codec == format.codec && found.version == format.version) return;
  throw Error(fmt::format("{}: unsupported format \"{}\" version {}; expected \"{}\" version {}",
                          input.file_name(), Printable(found.codec.substr(0, 127)), found.version,
                          format.codec, format.version));
}

DataInput OpenCodecFile(DataInput file, const FileFormat& format, const SegmentId& id,
                        std::string_view suffix) {
  ReadFooter(file);
  if (format.verify_on_open) VerifyChecksum(file);
  DataInput body = file.Slice(0, file.size() - kFooterSize);
  CheckCodec(body, format);
  if (!std::equal(id.begin(), id.end(), body.Take(id.size())) || body.ReadBytes(body.ReadByte()) != suffix) {
    body.Fail("the file belongs to another segment");
  }
  return body;
}

void VerifyChecksum(DataInput file, const std::function<void()>& now_and_then) {
  constexpr uint64_t kStride = 8 << 20;
  const uint64_t claimed = ReadFooter(file);
  uint32_t checksum = 0;
  file.Seek(0);
  for (uint64_t left = file.size() - sizeof claimed; left > 0;) {
    const uint64_t count = std::min(left, kStride);
    checksum = libdeflate_crc32(checksum, file.Take(count), count);
    left -= count;
    if (left > 0 && now_and_then) now_and_then();
  }
  if (checksum != claimed) file.Fail("the checksum does not match the file's bytes");
}

IndexOutput::IndexOutput(const std::string& path, const FileFormat& format, const SegmentId& id,
                         std::string_view suffix)
    : file_(std::make_unique<OutputFile>(path)) {
  WriteBigEndianInt(kCodecMagic);
  WriteString(format.codec);
  WriteBigEndianInt(format.version);
  WriteBytes(id.data(), id.size());
  WriteByte(suffix.size());
  WriteBytes(suffix);
}

IndexOutput::~IndexOutput() = default;

void IndexOutput::Finish() {
  WriteBigEndianInt(~kCodecMagic);
  WriteBigEndianInt(0);
  Drain();
  WriteBigEndianLong(checksum_);
  Drain();
  file_->Close();
}

void IndexOutput::MakeRoom(size_t length) {
  if (buffered().size() >= kOutputBufferBytes) Drain();
  if (length > room()) DataOutput::MakeRoom(length);
}

void IndexOutput::Drain() {
  const std::string_view bytes = buffered();
  checksum_ = libdeflate_crc32(checksum_, bytes.data(), bytes.size());
  file_->Write(bytes);
  Restart(position());
}

std::string Base36(uint64_t number) {
  char digits[16];
  return {digits, std::to_chars(digits, digits + sizeof digits, number, 36).ptr};
}

}  // namespace nuthatch::shard
