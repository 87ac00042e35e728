#include "shard/lucene/data_input.h"

#include "base/error.h"

namespace nuthatch::shard {

void DataInput::ReadGroupVInts(uint32_t* values, size_t count) {
  constexpr size_t kLongestGroup = 17;
  for (; count >= 4; count -= 4) {
    const bool has_slack = remaining() >= kLongestGroup;
    const unsigned lengths = ReadByte();
    for (int shift = 6; shift >= 0; shift -= 2, ++values) {
      const unsigned length = (lengths >> shift & 3) + 1;
      if (has_slack) [[likely]] {
        *values = LoadLittleEndian<uint32_t>(next_) & (UINT32_MAX >> (32 - 8 * length));
        next_ += length;
      } else {
        *values = 0;
        std::memcpy(values, Take(length), length);
      }
    }
  }
  for (; count > 0; --count) *values++ = ReadVInt();
}

StringMap DataInput::ReadStringMap() {
  StringMap map;
  for (uint32_t count = ReadVInt(); count > 0; --count) {
    const std::string_view key = ReadString();
    map.emplace(key, ReadString());
  }
  return map;
}

std::vector<std::string> DataInput::ReadStringSet() {
  std::vector<std::string> strings;
  for (uint32_t count = ReadVInt(); count > 0; --count) strings.emplace_back(ReadString());
  return strings;
}

void DataInput::Throw(const char* file_name, uint64_t offset, std::string_view cause) {
  throw CorruptError(file_name, offset, cause);
}

}  // namespace nuthatch::shard
