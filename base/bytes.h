#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>

namespace nuthatch {

static_assert(std::endian::native == std::endian::little);

template <std::unsigned_integral T>
T LoadLittleEndian(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <std::unsigned_integral T>
T LoadBigEndian(const void* bytes) {
  return std::byteswap(LoadLittleEndian<T>(bytes));
}

template <std::unsigned_integral T>
void StoreLittleEndian(void* bytes, T value) {
  std::memcpy(bytes, &value, sizeof value);
}

template <std::unsigned_integral T>
void StoreBigEndian(void* bytes, T value) {
  StoreLittleEndian(bytes, std::byteswap(value));
}

template <std::unsigned_integral T>
void AppendLittleEndian(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <std::unsigned_integral T>
void AppendBigEndian(std::string& out, T value) {
  AppendLittleEndian(out, std::byteswap(value));
}

}  // namespace nuthatch
