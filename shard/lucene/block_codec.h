#pragma once

// The encodings of one full block of 128 postings or positions.
//
//   documents: a signed byte n, then for n > 0 the gaps packed in n bits; for n < 0 a bit set of -n longs
//              that starts after the previous document; for n = 0 nothing, as all gaps are 1
//   patched:   a byte (patches << 5 | bits); the values' low bits packed, or for 0 bits one vint for all;
//              then for each patch a byte of index and a byte of high bits

#include <cstdint>

#include "shard/lucene/bit_packing.h"
#include "shard/lucene/data_input.h"
#include "shard/lucene/data_output.h"

namespace nuthatch::shard {

// `docs` ascend from above `previous_doc`.
void WriteDocBlock(DataOutput& output, int32_t previous_doc, const int32_t* docs);

// Fails unless the documents lie above `previous_doc` and end at `last_doc`.
void ReadDocBlock(DataInput& input, int32_t previous_doc, int32_t last_doc, int32_t* docs);

// Changes `values`, which are below 2^31.
void WritePatchedBlock(DataOutput& output, uint32_t* values);
void ReadPatchedBlock(DataInput& input, uint32_t* values);
void SkipPatchedBlock(DataInput& input);

}  // namespace nuthatch::shard
