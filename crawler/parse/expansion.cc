#include "crawler/parse/expansion.h"

#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "base/bytes.h"

namespace nuthatch {

Expansion Expand(std::string_view packed, size_t max_bytes, const ExpansionStep& step) {
  Expansion plain;
  for (size_t size = 0;;) {
    plain.bytes.resize(std::min(std::max(2 * size, 4 * packed.size() + 4096), max_bytes + 1));
    size_t room = plain.bytes.size() - size;
    const size_t left_before = packed.size();
    plain.state = step(packed, plain.bytes.data() + size, room);
    const bool moved = packed.size() < left_before || plain.bytes.size() - room > size;
    size = plain.bytes.size() - room;
    if (plain.state == Expansion::State::kUnfinished && moved && size <= max_bytes) continue;
    plain.bytes.resize(size);
    return plain;
  }
}

bool HasZlibHeader(std::string_view packed) {
  return packed.size() > 1 && (packed[0] & 15) == Z_DEFLATED &&
         LoadBigEndian<uint16_t>(packed.data()) % 31 == 0;
}

ExpansionStep DeflateStep(DeflateWrapping wrapping) {
  constexpr int kWindows[] = {-MAX_WBITS, MAX_WBITS, 16 + MAX_WBITS};
  const std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* ended) {
    inflateEnd(ended);
    delete ended;
  });
  if (inflateInit2(stream.get(), kWindows[static_cast<size_t>(wrapping)]) != Z_OK) throw std::bad_alloc();
  return [stream](std::string_view& packed, char* into, size_t& room) {
    stream->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream->avail_in = packed.size();
    stream->next_out = reinterpret_cast<Bytef*>(into);
    stream->avail_out = room;
    int result = Z_OK;
    do {
      if (result == Z_STREAM_END) inflateReset(stream.get());
      result = inflate(stream.get(), Z_NO_FLUSH);
      packed.remove_prefix(packed.size() - stream->avail_in);
    } while (result == Z_STREAM_END && packed.starts_with(kGzipMagic));
    room = stream->avail_out;
    if (result == Z_STREAM_END) return Expansion::State::kWhole;
    return result == Z_OK || result == Z_BUF_ERROR ? Expansion::State::kUnfinished
                                                   : Expansion::State::kDamaged;
  };
}

ExpansionStep BrotliStep() {
  const std::shared_ptr<BrotliDecoderState> state(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr),
                                                  BrotliDecoderDestroyInstance);
  return [state](std::string_view& packed, char* into, size_t& room) {
    size_t left = packed.size();
    const auto* next_in = reinterpret_cast<const uint8_t*>(packed.data());
    auto* next_out = reinterpret_cast<uint8_t*>(into);
    const auto result =
        BrotliDecoderDecompressStream(state.get(), &left, &next_in, &room, &next_out, nullptr);
    if (result == BROTLI_DECODER_RESULT_ERROR) return Expansion::State::kDamaged;
    packed.remove_prefix(packed.size() - left);
    return result == BROTLI_DECODER_RESULT_SUCCESS ? Expansion::State::kWhole : Expansion::State::kUnfinished;
  };
}

ExpansionStep ZstdStep() {
  const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  return [context](std::string_view& packed, char* into, size_t& room) {
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    ZSTD_outBuffer out{into, room, 0};
    size_t result = 0;
    do {
      result = ZSTD_decompressStream(context.get(), &out, &in);
    } while (result == 0 && packed.substr(in.pos).starts_with(kZstdMagic));
    if (ZSTD_isError(result) != 0) return Expansion::State::kDamaged;
    packed.remove_prefix(in.pos);
    room -= out.pos;
    return result == 0 ? Expansion::State::kWhole : Expansion::State::kUnfinished;
  };
}

}  // namespace nuthatch
