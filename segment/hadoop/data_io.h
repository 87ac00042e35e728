#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"

// Java's DataInput and DataOutput, with Hadoop's variable-length integers and strings.

namespace nuthatch {

// Reads from a view. Bytes that run out or make no sense throw a DecodeError.
class DataInput {
 public:
  // Nutch 0.8 wrote every string as Hadoop's UTF8 class; later releases write Text.
  enum class Strings { kText, kUtf8 };

  explicit DataInput(std::string_view bytes, Strings strings = Strings::kText)
      : rest_(bytes), strings_(strings) {}

  std::string_view Rest() const { return rest_; }
  Strings StringClass() const { return strings_; }

  std::string_view Bytes(size_t count) {
    if (count > rest_.size()) ThrowCutShort();
    const std::string_view bytes(rest_.data(), count);
    rest_.remove_prefix(count);
    return bytes;
  }

  uint8_t Byte() { return static_cast<uint8_t>(Bytes(1)[0]); }
  bool Bool();
  uint16_t Short() { return LoadBigEndian<uint16_t>(Bytes(2).data()); }
  int32_t Int() { return static_cast<int32_t>(LoadBigEndian<uint32_t>(Bytes(4).data())); }
  int64_t Long() { return static_cast<int64_t>(LoadBigEndian<uint64_t>(Bytes(8).data())); }
  float Float() { return std::bit_cast<float>(Int()); }

  int64_t VLong() {
    const auto first = static_cast<int8_t>(Byte());
    return first >= -112 ? first : VLongTail(first);
  }

  // A 4-byte count of things that follow, each of a byte or more.
  size_t Count();

  std::string_view Text() { return Bytes(static_cast<size_t>(VLong())); }
  std::string Utf8();
  std::string String() { return strings_ == Strings::kText ? std::string(Text()) : Utf8(); }

  // A 4-byte size, or -1 for null (read as empty), then plain or gzipped bytes.
  std::string SizedString(bool gzipped);

  // Reads a version byte and throws unless it is in the range.
  uint8_t Version(std::string_view record, uint8_t oldest, uint8_t newest);

  void ExpectEnd() const;

 private:
  [[noreturn]] static void ThrowCutShort();
  int64_t VLongTail(int8_t first);

  std::string_view rest_;
  Strings strings_;
};

// Appends to a string.
class DataOutput {
 public:
  explicit DataOutput(std::string& out) : out_(out) {}

  void Bytes(std::string_view bytes) { out_.append(bytes); }
  void Byte(uint8_t value) { out_.push_back(static_cast<char>(value)); }
  void Bool(bool value) { Byte(value ? 1 : 0); }
  void Short(uint16_t value) { AppendBigEndian(out_, value); }
  void Int(int32_t value) { AppendBigEndian(out_, static_cast<uint32_t>(value)); }
  void Long(int64_t value) { AppendBigEndian(out_, static_cast<uint64_t>(value)); }
  void Float(float value) { Int(std::bit_cast<int32_t>(value)); }
  void Count(size_t count) { Int(static_cast<int32_t>(count)); }

  // Hadoop's variable-length integer, for a number that is not negative.
  void Size(size_t size) {
    if (size < 128) return Byte(static_cast<uint8_t>(size));
    const size_t bytes = (static_cast<size_t>(std::bit_width(size)) + 7) / 8;
    Byte(static_cast<uint8_t>(0x90 - bytes));
    for (size_t left = bytes; left > 0; --left) Byte(static_cast<uint8_t>(size >> (8 * (left - 1))));
  }

  void Text(std::string_view text) {
    Size(text.size());
    Bytes(text);
  }

  void SizedString(std::string_view text) {
    Count(text.size());
    Bytes(text);
  }

 private:
  std::string& out_;
};

}  // namespace nuthatch
