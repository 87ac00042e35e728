#include "shard/lucene/block_compression.h"

#include <lz4.h>
#include <zlib.h>

#include <new>

namespace nuthatch::shard {
namespace {

// Both return the number of bytes made, or a negative number.
int64_t DecompressLz4(std::string_view packed, std::string_view dictionary, char* into, size_t size) {
  return LZ4_decompress_safe_usingDict(packed.data(), into, packed.size(), size + kDecompressionSlack,
                                       dictionary.data(), dictionary.size());
}

int64_t Inflate(std::string_view packed, std::string_view dictionary, char* into, size_t size) {
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  inflateSetDictionary(&stream, reinterpret_cast<const Bytef*>(dictionary.data()), dictionary.size());
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<Bytef*>(into);
  stream.avail_out = size + kDecompressionSlack;
  const bool finished = inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  return finished ? static_cast<int64_t>(stream.total_out) : -1;
}

}  // namespace

void CompressBlock(std::string_view bytes, DataOutput& output) {
  const int bound = LZ4_compressBound(bytes.size());
  char* const into = reinterpret_cast<char*>(output.Reserve(bound));
  output.Advance(LZ4_compress_default(bytes.data(), into, bytes.size(), bound));
}

void DecompressBlock(Compression compression, DataInput block, std::string_view dictionary, char* into,
                     size_t size) {
  if (size == 0) return;
  const std::string_view packed = block.ReadBytes(block.remaining());
  const auto decompress = compression == Compression::kLz4 ? DecompressLz4 : Inflate;
  if (decompress(packed, dictionary, into, size) != static_cast<int64_t>(size)) {
    block.Fail("the compressed block that ends here is damaged");
  }
}

void DecompressLz4Start(DataInput block, char* into, size_t size) {
  const std::string_view packed = block.ReadBytes(block.remaining());
  if (LZ4_decompress_safe_partial(packed.data(), into, packed.size(), size, size) != static_cast<int>(size)) {
    block.Fail("the compressed block that ends here is damaged");
  }
}

}  // namespace nuthatch::shard
