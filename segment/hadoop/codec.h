#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Hadoop's compression codecs. We read all of these and write zlib, which every Hadoop reads without native
// libraries. Thread-safe.

namespace nuthatch {

enum class Codec { kZlib, kGzip, kSnappy, kLz4, kZstd };

inline constexpr std::string_view kZlibCodecClass = "org.apache.hadoop.io.compress.DefaultCodec";

// The most that one record or block may expand to.
inline constexpr size_t kMaxExpandedBytes = 1 << 30;

std::optional<Codec> CodecOfClass(std::string_view java_class);

// The result is a view of `buffer`, which only grows, so that reusing it is cheap. Throws a DecodeError.
std::string_view Decompress(Codec codec, std::string_view compressed, std::string& buffer);

// Appends zlib's form of `bytes`.
void AppendCompressed(std::string& out, std::string_view bytes);

uint32_t Crc32(std::string_view bytes, uint32_t so_far = 0);

}  // namespace nuthatch
