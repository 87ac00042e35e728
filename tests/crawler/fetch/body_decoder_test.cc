#include "crawler/fetch/body_decoder.h"

#include <gtest/gtest.h>
#include <zlib.h>
#include <zstd.h>

#include <utility>

namespace nuthatch {
namespace {

using enum Expansion::State;

// `window` is zlib's: 31 for gzip, 15 for its own header and -15 for none.
std::string Deflated(std::string text, int window = 31) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string InZstd(std::string_view text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

using DecodedText = std::pair<std::string, Expansion::State>;

DecodedText DecodedInPieces(std::string_view codings, std::string_view body, size_t piece) {
  std::string text;
  BodyDecoder decoder(codings, 100'000, [&text](std::string_view bytes) {
    text += bytes;
    return true;
  });
  while (!body.empty() && decoder.Add(body.substr(0, piece)))
    body.remove_prefix(std::min(piece, body.size()));
  return {text, decoder.State()};
}

TEST(BodyDecoder, GivesTheSameBytesHoweverTheyArrive) {
  const std::string half(65536, 'a');
  const std::pair<std::string, std::string> bodies[] = {
      {"", half + half},
      {"UTF-8, identity", half + half},
      {"X-Gzip", Deflated(half + half) + "\r\n<!-- cached -->"},
      {"gzip", Deflated(half) + Deflated(half) + '\n'},
      {"gzip", Deflated(half + half, 15)},
      {"deflate", Deflated(half + half, 15)},
      {"deflate", Deflated(half + half, -15) + "more"},
      {"zstd", InZstd(half) + InZstd(half) + "padding"},
      {"gzip, none, zstd", InZstd(Deflated(half + half))}};
  for (const size_t piece : {1, 2, 3, 7, 1 << 20}) {
    for (const auto& [codings, body] : bodies)
      EXPECT_TRUE(DecodedInPieces(codings, body, piece) == DecodedText(half + half, kWhole))
          << codings << piece;
    EXPECT_EQ(DecodedInPieces("br", "\x8b\x01\x80Page\x03 ", piece), DecodedText("Page", kWhole));
  }
}

TEST(BodyDecoder, TellsAShortStreamFromADamagedOne) {
  const std::string packed = Deflated("Page");
  EXPECT_EQ(DecodedInPieces("gzip", packed.substr(0, packed.size() - 8), 5),
            DecodedText("Page", kUnfinished));
  EXPECT_EQ(DecodedInPieces("gzip", packed.substr(0, packed.size() - 1) + '!', 5).second, kDamaged);
  EXPECT_EQ(DecodedInPieces("gzip", "<p>Plain", 5).second, kDamaged);
}

TEST(BodyDecoder, BoundsTheWorkOfCodingsThatGiveNothing) {
  const std::string nothing = Deflated("");
  std::string inner;
  while (inner.size() < 200'000) inner += nothing;
  EXPECT_EQ(DecodedInPieces("gzip, gzip", Deflated(inner), 1000), DecodedText("", kDamaged));
}

}  // namespace
}  // namespace nuthatch
