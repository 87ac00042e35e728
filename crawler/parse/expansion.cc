#include "crawler/parse/expansion.h"

#include <zlib.h>

#include <algorithm>
#include <memory>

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

Expansion ExpandDeflate(std::string_view packed, DeflateWrapping wrapping, size_t max_bytes) {
  constexpr int kWindows[] = {-MAX_WBITS, MAX_WBITS, 16 + MAX_WBITS};
  z_stream stream{};
  if (inflateInit2(&stream, kWindows[static_cast<size_t>(wrapping)]) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, inflateEnd);
  return Expand(packed, max_bytes, [&](std::string_view& rest, char* into, size_t& room) {
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(rest.data()));
    stream.avail_in = rest.size();
    stream.next_out = reinterpret_cast<Bytef*>(into);
    stream.avail_out = room;
    int result = Z_OK;
    do {
      if (result == Z_STREAM_END) inflateReset(&stream);
      result = inflate(&stream, Z_NO_FLUSH);
      rest.remove_prefix(rest.size() - stream.avail_in);
    } while (result == Z_STREAM_END && rest.starts_with(kGzipMagic));
    room = stream.avail_out;
    if (result == Z_STREAM_END) return Expansion::State::kWhole;
    return result == Z_OK || result == Z_BUF_ERROR ? Expansion::State::kUnfinished
                                                   : Expansion::State::kDamaged;
  });
}

}  // namespace nuthatch
