#include "shard/lucene/block_codec.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace nuthatch::shard {
namespace {

constexpr int kMaxPatches = 7;
constexpr int kPatchCountShift = 5;
constexpr int kPatchedBitsMask = (1 << kPatchCountShift) - 1;

// Gaps get wider lanes than other values of their width: Lucene sums them up inside the lanes.
int GapLaneBits(int bits) { return bits <= 3 ? 8 : bits <= 10 ? 16 : 32; }
int PatchedLaneBits(int bits) { return bits <= 8 ? 8 : bits <= 16 ? 16 : 32; }

int BitsForBlock(const uint32_t* values) {
  uint32_t any = 1;
  for (uint32_t i = 0; i < kBlockSize; ++i) any |= values[i];
  return std::bit_width(any);
}

int CountWiderThan(const uint32_t* values, int bits) {
  int count = 0;
  for (uint32_t i = 0; i < kBlockSize; ++i) count += values[i] >> bits != 0 ? 1 : 0;
  return count;
}

void WritePackedBlock(DataOutput& output, const uint32_t* values, int bits, int lane_bits) {
  PackBlock(values, bits, lane_bits, output.Reserve(PackedBlockBytes(bits)));
  output.Advance(PackedBlockBytes(bits));
}

// Both return the last document.
int64_t ReadGaps(DataInput& input, int bits, int32_t previous_doc, int32_t* docs) {
  if (bits > 32) input.Fail("document gaps are too wide");
  uint32_t gaps[kBlockSize];
  UnpackBlock(input.Take(PackedBlockBytes(bits)), bits, GapLaneBits(bits), gaps);
  int64_t doc = previous_doc;
#pragma GCC unroll 8
  for (uint32_t i = 0; i < kBlockSize; ++i) {
    doc += gaps[i];
    docs[i] = static_cast<int32_t>(doc);
  }
  return doc;
}

int64_t ReadDocBits(DataInput& input, int words, int32_t previous_doc, int32_t* docs) {
  uint32_t count = 0;
  int64_t doc = previous_doc;
  for (int word = 0; word < words; ++word) {
    const int64_t base = int64_t{previous_doc} + 1 + 64 * word;
    for (uint64_t bits = input.ReadLong(); bits != 0; bits &= bits - 1) {
      if (count == kBlockSize) input.Fail("a block has too many documents");
      doc = base + std::countr_zero(bits);
      docs[count++] = static_cast<int32_t>(doc);
    }
  }
  if (count != kBlockSize) input.Fail("a block has too few documents");
  return doc;
}

}  // namespace

void WriteDocBlock(DataOutput& output, int32_t previous_doc, const int32_t* docs) {
  const auto span = static_cast<uint32_t>(docs[kBlockSize - 1] - previous_doc);
  if (span == kBlockSize) return output.WriteByte(0);

  uint32_t gaps[kBlockSize];
  gaps[0] = docs[0] - previous_doc;
  for (uint32_t i = 1; i < kBlockSize; ++i) gaps[i] = docs[i] - docs[i - 1];
  const int bits = BitsForBlock(gaps);
  if (span >= bits * kBlockSize) {
    output.WriteByte(bits);
    return WritePackedBlock(output, gaps, bits, GapLaneBits(bits));
  }

  uint64_t words[32 * kBlockSize / 64] = {};
  for (uint32_t i = 0; i < kBlockSize; ++i) {
    const uint32_t bit = docs[i] - previous_doc - 1;
    words[bit / 64] |= uint64_t{1} << (bit % 64);
  }
  const uint32_t word_count = (span + 63) / 64;
  output.WriteByte(static_cast<uint8_t>(-word_count));
  output.WriteBytes(words, word_count * sizeof(uint64_t));
}

void ReadDocBlock(DataInput& input, int32_t previous_doc, int32_t last_doc, int32_t* docs) {
  const auto code = static_cast<int8_t>(input.ReadByte());
  int64_t last_read = int64_t{previous_doc} + kBlockSize;
  if (code > 0) {
    last_read = ReadGaps(input, code, previous_doc, docs);
  } else if (code < 0) {
    last_read = ReadDocBits(input, -code, previous_doc, docs);
  } else if (last_read == last_doc) {
    std::iota(docs, docs + kBlockSize, previous_doc + 1);
  }
  if (last_read != last_doc || docs[0] <= previous_doc) input.Fail("a block disagrees with its skip data");
}

void WritePatchedBlock(DataOutput& output, uint32_t* values) {
  if (std::equal(values + 1, values + kBlockSize, values)) {
    output.WriteByte(0);
    return output.WriteVInt(values[0]);
  }

  // A bit less saves 16 bytes, which is more than all the patches cost.
  const int full_bits = BitsForBlock(values);
  int bits = full_bits;
  while (bits > std::max(1, full_bits - 8) && CountWiderThan(values, bits - 1) <= kMaxPatches) --bits;

  uint8_t patches[2 * kMaxPatches];
  size_t patch_bytes = 0;
  for (uint32_t i = 0; bits < full_bits && i < kBlockSize; ++i) {
    if (values[i] >> bits == 0) continue;
    patches[patch_bytes++] = i;
    patches[patch_bytes++] = values[i] >> bits;
    values[i] &= (1U << bits) - 1;
  }
  output.WriteByte(patch_bytes / 2 << kPatchCountShift | bits);
  WritePackedBlock(output, values, bits, PatchedLaneBits(bits));
  output.WriteBytes(patches, patch_bytes);
}

void ReadPatchedBlock(DataInput& input, uint32_t* values) {
  const int token = input.ReadByte();
  const int bits = token & kPatchedBitsMask;
  if (bits == 0) {
    std::fill_n(values, kBlockSize, input.ReadVInt());
  } else {
    UnpackBlock(input.Take(PackedBlockBytes(bits)), bits, PatchedLaneBits(bits), values);
  }
  const int patch_bytes = 2 * (token >> kPatchCountShift);
  const uint8_t* patches = input.Take(patch_bytes);
  for (int i = 0; i < patch_bytes; i += 2)
    values[patches[i] % kBlockSize] |= uint32_t{patches[i + 1]} << bits;
}

void SkipPatchedBlock(DataInput& input) {
  const int token = input.ReadByte();
  const int bits = token & kPatchedBitsMask;
  if (bits == 0) input.ReadVInt();
  input.Skip(PackedBlockBytes(bits) + 2 * static_cast<size_t>(token >> kPatchCountShift));
}

}  // namespace nuthatch::shard
