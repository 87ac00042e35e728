#pragma once

#include <string>
#include <string_view>

#include "base/bytes.h"

// How a sort keeps a record, in memory and in its spill file: the key's size and the value's, 4 bytes each,
// then the key and the value.

namespace nuthatch {

inline constexpr size_t kPackedHeaderBytes = 8;

inline void AppendPacked(std::string& out, std::string_view key, std::string_view value) {
  AppendLittleEndian<uint64_t>(out, key.size() | value.size() << 32);
  out.append(key).append(value);
}

inline std::string_view PackedKey(const char* record) {
  return {record + kPackedHeaderBytes, LoadLittleEndian<uint32_t>(record)};
}

inline std::string_view PackedValue(const char* record) {
  return {PackedKey(record).end(), LoadLittleEndian<uint32_t>(record + 4)};
}

}  // namespace nuthatch
