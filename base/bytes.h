#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>

namespace nuthatch {

static_assert(std::endian::native == std::endian::little);

template <std::unsigned_integral T>
constexpr T SwapBytes(T value) {
  if constexpr (sizeof(T) == 8) return __builtin_bswap64(value);
  if constexpr (sizeof(T) == 4) return __builtin_bswap32(value);
  if constexpr (sizeof(T) == 2) return __builtin_bswap16(value);
  return value;
}

template <std::unsigned_integral T>
T LoadLittleEndian(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <std::unsigned_integral T>
T LoadBigEndian(const void* bytes) {
  return SwapBytes(LoadLittleEndian<T>(bytes));
}

template <std::unsigned_integral T>
void StoreLittleEndian(void* bytes, T value) {
  std::memcpy(bytes, &value, sizeof value);
}

template <std::unsigned_integral T>
void StoreBigEndian(void* bytes, T value) {
  StoreLittleEndian(bytes, SwapBytes(value));
}

template <std::unsigned_integral T>
void AppendLittleEndian(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <std::unsigned_integral T>
void AppendBigEndian(std::string& out, T value) {
  AppendLittleEndian(out, SwapBytes(value));
}

}  // namespace nuthatch
