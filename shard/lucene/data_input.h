#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace nuthatch::shard {

using StringMap = std::map<std::string, std::string, std::less<>>;

// Reads a little-endian value from any address, unchecked.
template <typename T>
T LoadLittleEndian(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

constexpr int64_t ZigZagDecode(uint64_t value) {
  return static_cast<int64_t>(value >> 1) ^ -static_cast<int64_t>(value & 1);
}

// A cursor over bytes in Lucene's encodings. Cheap to copy; owns nothing. Every read is bounds-checked and
// throws CorruptError, naming the file and the offset. Fixed-width numbers are little-endian.
//
// An input from SegmentFiles::Open ends at the file's footer, so 16 bytes past its end may be loaded.
class DataInput {
 public:
  DataInput() = default;
  // `bytes` and `file_name` must outlive the input and its copies.
  DataInput(std::string_view bytes, const char* file_name)
      : begin_(reinterpret_cast<const uint8_t*>(bytes.data())),
        next_(begin_),
        end_(begin_ + bytes.size()),
        file_name_(file_name) {}

  uint64_t position() const { return next_ - begin_; }
  uint64_t size() const { return end_ - begin_; }
  uint64_t remaining() const { return end_ - next_; }
  const char* file_name() const { return file_name_; }

  void Seek(uint64_t offset) {
    if (offset > size()) [[unlikely]] {
      Fail("a pointer leads past the end of the file");
    }
    next_ = begin_ + offset;
  }

  // A copy positioned at `offset`.
  [[nodiscard]] DataInput At(uint64_t offset) const {
    DataInput copy = *this;
    copy.Seek(offset);
    return copy;
  }

  // The `length` bytes at `offset`, as an input whose positions start at 0.
  [[nodiscard]] DataInput Slice(uint64_t offset, uint64_t length) const {
    return {At(offset).ReadBytes(length), file_name_};
  }

  // Moves past `length` bytes and returns an input that stands at them and ends with them. Its positions are
  // still this input's.
  DataInput Next(uint64_t length) {
    DataInput part = *this;
    Skip(length);
    part.end_ = next_;
    return part;
  }

  // Moves past `length` bytes and returns their address.
  const uint8_t* Take(uint64_t length) {
    if (length > remaining()) [[unlikely]] {
      Fail("the data ends too early");
    }
    next_ += length;
    return next_ - length;
  }

  void Skip(uint64_t length) { Take(length); }
  std::string_view ReadBytes(uint64_t length) {
    return {reinterpret_cast<const char*>(Take(length)), length};
  }

  uint8_t ReadByte() { return *Take(1); }
  uint16_t ReadShort() { return LoadLittleEndian<uint16_t>(Take(2)); }
  uint32_t ReadInt() { return LoadLittleEndian<uint32_t>(Take(4)); }
  uint64_t ReadLong() { return LoadLittleEndian<uint64_t>(Take(8)); }
  uint32_t ReadBigEndianInt() { return std::byteswap(ReadInt()); }
  uint64_t ReadBigEndianLong() { return std::byteswap(ReadLong()); }

  uint32_t ReadVInt() { return ReadVariable<uint32_t>(); }
  uint64_t ReadVLong() { return ReadVariable<uint64_t>(); }
  int32_t ReadZInt() { return static_cast<int32_t>(ZigZagDecode(ReadVInt())); }
  int64_t ReadZLong() { return ZigZagDecode(ReadVLong()); }

  // Groups of four values behind one byte of lengths, then a vint for each value left over.
  void ReadGroupVInts(uint32_t* values, size_t count);

  std::string_view ReadString() { return ReadBytes(ReadVInt()); }
  StringMap ReadStringMap();
  std::vector<std::string> ReadStringSet();

  // Throws CorruptError for the current position.
  [[noreturn]] void Fail(std::string_view cause) const { Throw(file_name_, position(), cause); }

 private:
  // Static, so that a local input's address never escapes and its members stay in registers.
  [[noreturn]] static void Throw(const char* file_name, uint64_t offset, std::string_view cause);

  template <typename T>
  T ReadVariable() {
    uint8_t byte = ReadByte();
    T value = byte & 0x7F;
    for (unsigned shift = 7; byte >= 0x80; shift += 7) {
      if (shift >= sizeof(T) * 8) [[unlikely]] {
        Fail("a variable-length number is too long");
      }
      byte = ReadByte();
      value |= static_cast<T>(byte & 0x7F) << shift;
    }
    return value;
  }

  const uint8_t* begin_ = nullptr;
  const uint8_t* next_ = nullptr;
  const uint8_t* end_ = nullptr;
  const char* file_name_ = "";
};

}  // namespace nuthatch::shard
