#pragma once

// The frame around every Lucene file. Its numbers are big-endian.
//
//   header: int magic, string codec, int version, 16 bytes of id, byte length + suffix
//   footer: int ~magic, int 0, long CRC-32 of all the bytes before it

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "shard/lucene/data_input.h"
#include "shard/lucene/data_output.h"

namespace nuthatch {
class OutputFile;
}

namespace nuthatch::shard {

inline constexpr size_t kFooterSize = 16;

// The version that our files claim.
inline constexpr std::array<uint32_t, 3> kLuceneVersion{10, 3, 0};

// Ties a segment's files to one another.
using SegmentId = std::array<uint8_t, 16>;
SegmentId RandomSegmentId();

// One kind of file. Only this version of it is read and written.
struct FileFormat {
  std::string_view extension;
  std::string_view codec;
  uint32_t version = 0;
  // Small files have their checksum verified whenever they are opened; large ones only on request.
  bool verify_on_open = false;
};

struct CodecName {
  std::string_view codec;
  uint32_t version;
};

// Reads a header as far as its version.
CodecName ReadCodecName(DataInput& input);
// The same, and throws an Error that names what it found if that is not `format`.
void CheckCodec(DataInput& input, const FileFormat& format);

// Checks the header and footer of a whole file. The result ends at the footer and stands after the header;
// its positions are file offsets.
DataInput OpenCodecFile(DataInput file, const FileFormat& format, const SegmentId& id,
                        std::string_view suffix = "");

// Reads a whole file and throws CorruptError unless it matches its footer.
// `now_and_then` is called every few megabytes.
void VerifyChecksum(DataInput file, const std::function<void()>& now_and_then = {});

// A new file that starts with a header. Without Finish() it is incomplete.
class IndexOutput final : public DataOutput {
 public:
  IndexOutput(const std::string& path, const FileFormat& format, const SegmentId& id,
              std::string_view suffix = "");
  ~IndexOutput() override;

  // Appends the footer and closes the file. Whoever publishes the file syncs it.
  void Finish();

 private:
  void MakeRoom(size_t length) override;
  void Drain();

  std::unique_ptr<OutputFile> file_;
  uint32_t checksum_ = 0;
};

// Lucene writes generations and segment numbers in base 36.
std::string Base36(uint64_t number);

}  // namespace nuthatch::shard
