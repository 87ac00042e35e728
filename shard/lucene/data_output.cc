#include "shard/lucene/data_output.h"

#include <algorithm>
#include <bit>

namespace nuthatch::shard {

void DataOutput::MakeRoom(size_t length) {
  const size_t used = next_ - buffer_.get();
  const size_t capacity = std::max({used + length, 2 * used, size_t{256}});
  auto larger = std::make_unique_for_overwrite<uint8_t[]>(capacity);
  std::copy_n(buffer_.get(), used, larger.get());
  buffer_ = std::move(larger);
  next_ = buffer_.get() + used;
  end_ = buffer_.get() + capacity;
}

void DataOutput::WriteGroupVInts(const uint32_t* values, size_t count) {
  for (; count >= 4; count -= 4) {
    uint8_t* const group = Reserve(17);
    uint8_t* out = group + 1;
    unsigned lengths = 0;
    for (int i = 0; i < 4; ++i, ++values) {
      const unsigned extra_bytes = (std::bit_width(*values | 1) - 1) / 8;
      lengths = lengths << 2 | extra_bytes;
      std::memcpy(out, values, 4);
      out += extra_bytes + 1;
    }
    *group = lengths;
    next_ = out;
  }
  for (; count > 0; --count) WriteVInt(*values++);
}

void DataOutput::WriteStringMap(const StringMap& map) {
  WriteVInt(map.size());
  for (const auto& [key, value] : map) {
    WriteString(key);
    WriteString(value);
  }
}

void DataOutput::WriteStringSet(std::span<const std::string> strings) {
  WriteVInt(strings.size());
  for (const std::string& text : strings) WriteString(text);
}

}  // namespace nuthatch::shard
