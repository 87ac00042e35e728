#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// A SequenceFile, version 6. Integers are big-endian.
//
//   header: "SEQ", version, key class, value class, compressed?, in blocks?, [codec class], metadata, marker
//   sync:   -1 (4 bytes), then the header's 16-byte marker
//   record: size of key and value (4), size of key (4), key, value; a sync comes between some records
//   block:  sync, record count, then four sized and compressed buffers: key sizes, keys, value sizes, values
//
// Version 5 has no metadata, 4 no codec class, and 3 no blocks.

namespace nuthatch {

enum class Compression { kNone, kRecord, kBlock };

inline constexpr std::string_view kSequenceMagic = "SEQ";
inline constexpr uint8_t kSequenceVersion = 6;
inline constexpr int32_t kSyncEscape = -1;
inline constexpr size_t kMarkerBytes = 16;

inline constexpr std::string_view kTextClass = "org.apache.hadoop.io.Text";
inline constexpr std::string_view kLongClass = "org.apache.hadoop.io.LongWritable";

}  // namespace nuthatch
