#pragma once

// For each field the .dvm file holds an int field number, a byte type and that type's description. The
// descriptions point into the .dvd file. A field number of -1 ends them.
//
//   NUMERIC         a DocSet::Location, long count, int table size (-1: none; less: the values come in
//                   blocks) and the table, byte width, long base, long multiplier, long offset, long
//                   length, long offset of the blocks' jump table
//   SORTED_NUMERIC  NUMERIC, int document count, and if there are more values than that, where each
//                   document's start: long offset, vint shift, monotonic numbers, long length
//   SORTED          NUMERIC ordinals, then a ValueDictionary
//   SORTED_SET      byte 0 and SORTED, or byte 1, SORTED_NUMERIC ordinals and a ValueDictionary

#include "shard/lucene/codec_file.h"
#include "shard/lucene/field_infos.h"

namespace nuthatch::shard {

inline constexpr FileFormat kDocValuesMetaFormat{"dvm", "Lucene90DocValuesMetadata", 0, true};
inline constexpr FileFormat kDocValuesDataFormat{"dvd", "Lucene90DocValuesData"};

constexpr uint8_t DocValuesTypeByte(DocValuesType type) { return static_cast<uint8_t>(type) - 1; }

}  // namespace nuthatch::shard
