#include "segment/hadoop/data_io.h"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include "base/error.h"
#include "segment/hadoop/codec.h"

namespace nuthatch {

void DataInput::ThrowCutShort() { throw DecodeError("the record ends too soon"); }

bool DataInput::Bool() {
  const uint8_t byte = Byte();
  if (byte > 1) throw DecodeError(fmt::format("a flag has the value {}", byte));
  return byte == 1;
}

int64_t DataInput::VLongTail(int8_t first) {
  const bool negative = first < -120;
  uint64_t value = 0;
  for (const unsigned char byte : Bytes(static_cast<size_t>((negative ? -120 : -112) - first))) {
    value = value << 8 | byte;
  }
  return static_cast<int64_t>(negative ? ~value : value);
}

size_t DataInput::Count() {
  const auto count = static_cast<uint32_t>(Int());
  if (count > rest_.size()) ThrowCutShort();
  return count;
}

std::string DataInput::Utf8() {
  const std::string_view bytes = Bytes(Short());
  std::string text;
  return icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), "CESU-8").toUTF8String(text);
}

std::string DataInput::SizedString(bool gzipped) {
  const int32_t size = Int();
  if (size == -1) return {};
  const std::string_view bytes = Bytes(static_cast<uint32_t>(size));
  std::string buffer;
  return std::string(gzipped ? Decompress(Codec::kGzip, bytes, buffer) : bytes);
}

uint8_t DataInput::Version(std::string_view record, uint8_t oldest, uint8_t newest) {
  const uint8_t version = Byte();
  if (version < oldest || version > newest) {
    throw DecodeError(fmt::format("{} version {} is unknown", record, version));
  }
  return version;
}

void DataInput::ExpectEnd() const {
  if (!rest_.empty()) throw DecodeError(fmt::format("the record has {} bytes too many", rest_.size()));
}

}  // namespace nuthatch
