#include "segment/hadoop/codec.h"

#include <libdeflate.h>
#include <lz4.h>
#include <snappy-c.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <memory>

#include "base/error.h"
#include "segment/hadoop/data_io.h"

namespace nuthatch {
namespace {

// The next level takes half as long again to save about 5%.
constexpr int kZlibLevel = 1;

[[noreturn]] void ThrowBadCompression() { throw DecodeError("the compressed bytes do not expand"); }

void GrowTo(std::string& buffer, size_t size) {
  if (size > kMaxExpandedBytes) throw DecodeError("the compressed bytes expand to more than 1 GiB");
  if (size > buffer.size()) buffer.resize(size);
}

// These streams do not state their plain size. `attempt` returns it, or nothing if the buffer is too small.
template <typename Attempt>
std::string_view ExpandByTrial(std::string_view compressed, std::string& buffer, Attempt attempt) {
  GrowTo(buffer,
         std::min(compressed.size() * (compressed.size() < (1 << 20) ? 8 : 2) + 64, kMaxExpandedBytes));
  while (true) {
    if (const std::optional<size_t> size = attempt()) return {buffer.data(), *size};
    GrowTo(buffer, std::max(buffer.size() + 1, std::min(buffer.size() * 2, kMaxExpandedBytes)));
  }
}

std::string_view Inflate(Codec codec, std::string_view compressed, std::string& buffer) {
  thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  const auto inflate = codec == Codec::kZlib ? libdeflate_zlib_decompress : libdeflate_gzip_decompress;
  return ExpandByTrial(compressed, buffer, [&]() -> std::optional<size_t> {
    size_t size = 0;
    const libdeflate_result result =
        inflate(inflater.get(), compressed.data(), compressed.size(), buffer.data(), buffer.size(), &size);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) return std::nullopt;
    if (result != LIBDEFLATE_SUCCESS) ThrowBadCompression();
    return size;
  });
}

std::string_view ExpandZstd(std::string_view compressed, std::string& buffer) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  return ExpandByTrial(compressed, buffer, [&]() -> std::optional<size_t> {
    const size_t size = ZSTD_decompressDCtx(context.get(), buffer.data(), buffer.size(), compressed.data(),
                                            compressed.size());
    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return std::nullopt;
    if (ZSTD_isError(size) != 0) ThrowBadCompression();
    return size;
  });
}

size_t ExpandChunk(Codec codec, std::string_view chunk, char* into, size_t room) {
  if (codec == Codec::kSnappy) {
    if (snappy_uncompress(chunk.data(), chunk.size(), into, &room) != SNAPPY_OK) ThrowBadCompression();
    return room;
  }
  const int size =
      LZ4_decompress_safe(chunk.data(), into, static_cast<int>(chunk.size()), static_cast<int>(room));
  if (size < 0) ThrowBadCompression();
  return static_cast<size_t>(size);
}

// Hadoop frames Snappy and LZ4 itself: a plain size, then sized chunks that add up to it, and so on.
std::string_view ExpandFramed(Codec codec, std::string_view compressed, std::string& buffer) {
  DataInput in(compressed);
  size_t size = 0;
  while (!in.Rest().empty()) {
    const size_t end = size + static_cast<uint32_t>(in.Int());
    GrowTo(buffer, end);
    while (size < end) size += ExpandChunk(codec, in.Bytes(in.Count()), buffer.data() + size, end - size);
  }
  return {buffer.data(), size};
}

}  // namespace

std::optional<Codec> CodecOfClass(std::string_view java_class) {
  const std::string_view name = java_class.substr(java_class.rfind('.') + 1);
  if (name == "DefaultCodec" || name == "DeflateCodec") return Codec::kZlib;
  if (name == "GzipCodec") return Codec::kGzip;
  if (name == "SnappyCodec") return Codec::kSnappy;
  if (name == "Lz4Codec") return Codec::kLz4;
  if (name == "ZStandardCodec") return Codec::kZstd;
  return std::nullopt;
}

std::string_view Decompress(Codec codec, std::string_view compressed, std::string& buffer) {
  if (codec == Codec::kZstd) return ExpandZstd(compressed, buffer);
  if (codec == Codec::kSnappy || codec == Codec::kLz4) return ExpandFramed(codec, compressed, buffer);
  return Inflate(codec, compressed, buffer);
}

void AppendCompressed(std::string& out, std::string_view bytes) {
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
      libdeflate_alloc_compressor(kZlibLevel), libdeflate_free_compressor);
  // Uninitialised, so that only the pages that the result needs are touched.
  const size_t bound = libdeflate_zlib_compress_bound(deflater.get(), bytes.size());
  const auto room = std::make_unique_for_overwrite<char[]>(bound);
  out.append(room.get(),
             libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), room.get(), bound));
}

uint32_t Crc32(std::string_view bytes, uint32_t so_far) {
  return bytes.empty() ? so_far : libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

}  // namespace nuthatch
