#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "shard/lucene/data_input.h"

namespace nuthatch::shard {

constexpr uint64_t ZigZagEncode(int64_t value) {
  return (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
}

// Appends Lucene's encodings to a buffer: the mirror of DataInput.
class DataOutput {
 public:
  DataOutput(const DataOutput&) = delete;
  DataOutput& operator=(const DataOutput&) = delete;
  virtual ~DataOutput() = default;

  // The number of bytes written so far.
  uint64_t position() const { return drained_ + (next_ - buffer_.get()); }

  // Room for `length` bytes, valid until the next write. Advance() keeps the part that was filled.
  uint8_t* Reserve(size_t length) {
    if (length > room()) [[unlikely]] {
      MakeRoom(length);
    }
    return next_;
  }
  void Advance(size_t length) { next_ += length; }

  void WriteBytes(const void* bytes, size_t length) {
    if (length == 0) return;
    std::memcpy(Reserve(length), bytes, length);
    Advance(length);
  }
  void WriteBytes(std::string_view bytes) { WriteBytes(bytes.data(), bytes.size()); }

  void WriteByte(uint8_t value) { WriteBytes(&value, 1); }
  void WriteShort(uint16_t value) { WriteBytes(&value, 2); }
  void WriteInt(uint32_t value) { WriteBytes(&value, 4); }
  void WriteLong(uint64_t value) { WriteBytes(&value, 8); }
  void WriteBigEndianInt(uint32_t value) { WriteInt(std::byteswap(value)); }
  void WriteBigEndianLong(uint64_t value) { WriteLong(std::byteswap(value)); }

  void WriteVInt(uint32_t value) { WriteVLong(value); }
  void WriteVLong(uint64_t value) {
    uint8_t* out = Reserve(10);
    for (; value >= 0x80; value >>= 7) *out++ = static_cast<uint8_t>(value | 0x80);
    *out++ = static_cast<uint8_t>(value);
    next_ = out;
  }
  void WriteZInt(int32_t value) { WriteVLong(ZigZagEncode(value)); }
  void WriteZLong(int64_t value) { WriteVLong(ZigZagEncode(value)); }
  void WriteGroupVInts(const uint32_t* values, size_t count);

  void WriteString(std::string_view text) {
    WriteVInt(text.size());
    WriteBytes(text);
  }
  void WriteStringMap(const StringMap& map);
  void WriteStringSet(std::span<const std::string> strings);

 protected:
  DataOutput() = default;

  // Leaves at least `length` free bytes in the buffer.
  virtual void MakeRoom(size_t length);

  size_t room() const { return end_ - next_; }
  std::string_view buffered() const {
    return {reinterpret_cast<const char*>(buffer_.get()), static_cast<size_t>(next_ - buffer_.get())};
  }
  // Empties the buffer; `drained` bytes now lie before it.
  void Restart(uint64_t drained) {
    drained_ = drained;
    next_ = buffer_.get();
  }

 private:
  std::unique_ptr<uint8_t[]> buffer_;
  uint8_t* next_ = nullptr;
  uint8_t* end_ = nullptr;
  uint64_t drained_ = 0;
};

// An output that stays in memory.
class BufferOutput final : public DataOutput {
 public:
  std::string_view bytes() const { return buffered(); }
  // Keeps the capacity.
  void Clear() { Restart(0); }
};

}  // namespace nuthatch::shard
