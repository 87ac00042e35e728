#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "shard/lucene/data_input.h"
#include "shard/lucene/data_output.h"

namespace nuthatch::shard {

enum class Compression : uint8_t { kLz4, kDeflate };

// The room that DecompressBlock needs after the bytes it makes. Java ends an LZ4 block's last match closer
// to the end than liblz4 accepts for a buffer of the exact size.
inline constexpr size_t kDecompressionSlack = 64;

// Appends `bytes` as one LZ4 block.
void CompressBlock(std::string_view bytes, DataOutput& output);

// Unpacks all that remains of `block` into exactly `size` bytes, or throws CorruptError. The block may refer
// back to `dictionary`.
void DecompressBlock(Compression compression, DataInput block, std::string_view dictionary, char* into,
                     size_t size);

// Unpacks only the first `size` bytes of a block that has no dictionary.
void DecompressLz4Start(DataInput block, char* into, size_t size);

}  // namespace nuthatch::shard
