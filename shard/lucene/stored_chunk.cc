#include "shard/lucene/stored_chunk.h"

#include <algorithm>
#include <utility>

namespace nuthatch::shard {
namespace {

constexpr uint32_t kMaxDocsInChunk = 4096;
// Enough for a page's short fields, which come before its text.
constexpr uint32_t kReadAheadBytes = 1536;

// One number is a vint. Several are a byte of width and then a vint that they all equal, or the numbers at
// that width. Each full run of 128 is interleaved in longs, the first numbers in the highest bits.
std::vector<uint32_t> ReadPerDocumentInts(DataInput& input, uint32_t count) {
  constexpr uint32_t kRun = 128;
  const uint32_t width = count == 1 ? 0 : input.ReadByte();
  std::vector<uint32_t> values(count, width == 0 ? input.ReadVInt() : 0);
  if (width == 0) return values;
  if (width != 8 && width != 16 && width != 32) input.Fail("a chunk's header has an impossible width");
  const uint32_t words = kRun * width / 64;
  uint32_t next = 0;
  for (; next + kRun <= count; next += kRun) {
    const uint8_t* const run = input.Take(words * sizeof(uint64_t));
    for (uint32_t i = 0; i < kRun; ++i) {
      const auto word = LoadLittleEndian<uint64_t>(run + i % words * sizeof(uint64_t));
      values[next + i] = word << (i / words * width) >> (64 - width);
    }
  }
  for (; next < count; ++next) {
    values[next] = width == 8 ? input.ReadByte() : width == 16 ? input.ReadShort() : input.ReadInt();
  }
  return values;
}

}  // namespace

StoredChunk::StoredChunk(DataInput input, Compression compression, uint32_t slice_size)
    : compression_(compression),
      segment_slice_size_(slice_size),
      slice_size_(slice_size),
      first_doc_(input.ReadVInt()) {
  packed_ = DataInput(input).ReadBytes(input.remaining());
  const uint32_t token = input.ReadVInt();
  const uint32_t count = token >> 2;
  if (count == 0 || count > kMaxDocsInChunk) input.Fail("a chunk has an impossible number of documents");
  value_counts_ = ReadPerDocumentInts(input, count);
  starts_ = ReadPerDocumentInts(input, count);
  uint64_t size = 0;
  for (uint32_t& start : starts_) size += std::exchange(start, size);
  starts_.push_back(size);

  const bool sliced = (token & 1) != 0;
  // Neither LZ4 nor deflate shrinks anything by more than this.
  constexpr uint64_t kMaxRatio = 1100;
  if (size >
      std::min<uint64_t>(sliced ? INT32_MAX : 2 * uint64_t{slice_size}, input.remaining() * kMaxRatio)) {
    input.Fail("a chunk has an impossible size");
  }
  if (!sliced) slice_size_ = size;
  slices_.push_back(input);
}

void StoredChunk::Copy(uint32_t offset, uint32_t length, char* into) {
  while (length > 0) {
    LoadSlice(offset / slice_size_);
    uint32_t from = offset % slice_size_;
    uint32_t available = slice_.dictionary_size - from;
    if (from >= slice_.dictionary_size) {
      const uint32_t within_blocks = from - slice_.dictionary_size;
      const uint32_t document_end = *std::lower_bound(starts_.begin(), starts_.end(), offset + length);
      LoadBlock(within_blocks / slice_.block_size,
                from + std::min(document_end - offset, length + kReadAheadBytes));
      available = std::min(slice_.block_size - within_blocks % slice_.block_size, slice_.size - from);
      from = slice_.dictionary_size + within_blocks % slice_.block_size;
    }
    const uint32_t count = std::min(length, available);
    into = std::copy_n(unpacked_.get() + from, count, into);
    offset += count;
    length -= count;
  }
}

void StoredChunk::LoadSlice(uint32_t number) {
  if (number == slice_number_) return;
  slice_number_ = block_number_ = UINT32_MAX;
  while (slices_.size() <= number) ParseSlice(slices_.size() - 1);
  ParseSlice(number);
  if (!unpacked_) unpacked_ = std::make_unique_for_overwrite<char[]>(slice_size_ + kDecompressionSlack);
  DecompressBlock(compression_, slice_.parts[0], {}, unpacked_.get(), slice_.dictionary_size);
  slice_number_ = number;
}

void StoredChunk::ParseSlice(uint32_t number) {
  DataInput input = slices_[number];
  slice_.size = std::min(slice_size_, starts_.back() - number * slice_size_);
  slice_.dictionary_size = input.ReadVInt();
  slice_.block_size = input.ReadVInt();
  if (slice_.dictionary_size >= slice_.size || slice_.block_size == 0)
    input.Fail("a slice has impossible sizes");
  const uint32_t parts = 2 + (slice_.size - slice_.dictionary_size - 1) / slice_.block_size;

  DataInput listed_sizes = input;
  if (compression_ == Compression::kLz4) {
    for (uint32_t part = 0; part < parts; ++part) input.ReadVInt();
  }
  DataInput& sizes = compression_ == Compression::kLz4 ? listed_sizes : input;
  slice_.parts.clear();
  for (uint32_t part = 0; part < parts; ++part) slice_.parts.push_back(input.Next(sizes.ReadVInt()));
  if (number + 1 == slices_.size()) slices_.push_back(input);
}

void StoredChunk::LoadBlock(uint32_t block, uint32_t wanted_end) {
  const uint32_t begin = slice_.dictionary_size + block * slice_.block_size;
  const uint32_t end = begin + std::min(slice_.block_size, slice_.size - begin);
  if (block == block_number_ && unpacked_end_ >= std::min(wanted_end, end)) return;
  // A search wants one document, and unpacks no further. Whoever asks for a second wants them all.
  const bool may_stop = block != block_number_ && compression_ == Compression::kLz4 && begin == 0;
  block_number_ = UINT32_MAX;
  unpacked_end_ = may_stop ? std::min(wanted_end, end) : end;
  if (unpacked_end_ < end) {
    DecompressLz4Start(slice_.parts[block + 1], unpacked_.get(), unpacked_end_);
  } else {
    DecompressBlock(compression_, slice_.parts[block + 1], {unpacked_.get(), slice_.dictionary_size},
                    unpacked_.get() + slice_.dictionary_size, end - begin);
  }
  block_number_ = block;
}

}  // namespace nuthatch::shard
