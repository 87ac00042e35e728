#include "archive/read/codings.h"

#include <brotli/decode.h>
#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <charconv>
#include <memory>
#include <optional>

#include "base/bytes.h"
#include "base/error.h"
#include "base/strings.h"
#include "crawler/parse/encoding.h"
#include "crawler/parse/expansion.h"

namespace nuthatch::archive {
namespace {

constexpr std::string_view kZstdMagic = "\x28\xb5\x2f\xfd";

// Nothing unless the body starts with a chunk.
std::optional<DecodedBody> Unchunked(std::string_view body) {
  DecodedBody plain{.is_whole = false};
  for (bool first = true;; first = false) {
    size_t size = 0;
    const auto [digits_end, error] = std::from_chars(body.data(), body.data() + body.size(), size, 16);
    const size_t line_end = body.find('\n');
    const size_t digits = digits_end - body.data();
    if (error != std::errc() || line_end == body.npos ||
        (body[digits] != ';' && !Trim(body.substr(digits, line_end - digits)).empty())) {
      return first ? std::nullopt : std::optional(std::move(plain));
    }
    const bool has_crlf = body[line_end - 1] == '\r';
    body.remove_prefix(line_end + 1);
    plain.is_whole = size == 0;
    plain.bytes += body.substr(0, size);
    if (size == 0 || size >= body.size())
      return first && !has_crlf ? std::nullopt : std::optional(std::move(plain));
    body.remove_prefix(size + (body[size] == '\r' ? 1 : 0));
    if (!body.starts_with('\n'))
      return first && !body.empty() ? std::nullopt : std::optional(std::move(plain));
    body.remove_prefix(1);
  }
}

DecodedBody Undamaged(Expansion plain, std::string_view coding) {
  if (plain.state == Expansion::State::kDamaged)
    throw DecodeError(fmt::format("the body's {} coding is damaged", coding));
  return {std::move(plain.bytes), plain.state == Expansion::State::kWhole};
}

Expansion FromBrotli(std::string_view body, size_t max_bytes) {
  const std::unique_ptr<BrotliDecoderState, decltype(&BrotliDecoderDestroyInstance)> state(
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance);
  return Expand(body, max_bytes, [&](std::string_view& packed, char* into, size_t& room) {
    size_t left = packed.size();
    const auto* next_in = reinterpret_cast<const uint8_t*>(packed.data());
    auto* next_out = reinterpret_cast<uint8_t*>(into);
    const auto result =
        BrotliDecoderDecompressStream(state.get(), &left, &next_in, &room, &next_out, nullptr);
    if (result == BROTLI_DECODER_RESULT_ERROR) return Expansion::State::kDamaged;
    packed.remove_prefix(packed.size() - left);
    return result == BROTLI_DECODER_RESULT_SUCCESS ? Expansion::State::kWhole : Expansion::State::kUnfinished;
  });
}

Expansion FromZstd(std::string_view body, size_t max_bytes) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  return Expand(body, max_bytes, [&](std::string_view& packed, char* into, size_t& room) {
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
  });
}

// Servers send it with zlib's header, as RFC 9110 says, and without.
Expansion FromDeflate(std::string_view body, size_t max_bytes) {
  const bool has_header =
      body.size() > 1 && (body[0] & 15) == Z_DEFLATED && LoadBigEndian<uint16_t>(body.data()) % 31 == 0;
  return ExpandDeflate(body, has_header ? DeflateWrapping::kZlib : DeflateWrapping::kNone, max_bytes);
}

// Nothing if the body does not have that coding.
std::optional<DecodedBody> WithoutCoding(std::string_view body, const std::string& coding, size_t max_bytes) {
  if (coding == "chunked") return Unchunked(body);
  if ((coding == "gzip" || coding == "x-gzip") && body.starts_with(kGzipMagic)) {
    return Undamaged(ExpandDeflate(body, DeflateWrapping::kGzip, max_bytes), coding);
  }
  if (coding == "zstd" && body.starts_with(kZstdMagic)) return Undamaged(FromZstd(body, max_bytes), coding);
  if (coding != "br" && coding != "deflate") return std::nullopt;
  // These two have no signature, so text lacks them unless it decodes to the end.
  try {
    DecodedBody plain =
        Undamaged(coding == "br" ? FromBrotli(body, max_bytes) : FromDeflate(body, max_bytes), coding);
    if ((plain.is_whole && !plain.bytes.empty()) || !IsValidUtf8(body)) return plain;
  } catch (const DecodeError&) {
    if (!IsValidUtf8(body)) throw;
  }
  return std::nullopt;
}

}  // namespace

DecodedBody DecodeBody(std::string_view body, std::string_view codings, size_t max_bytes) {
  constexpr size_t kMaxCodings = 5;
  const std::vector<std::string_view> names = Split(codings, ',');
  if (names.size() > kMaxCodings) throw DecodeError("the body has more than five codings");
  std::optional<DecodedBody> decoded;
  for (size_t i = names.size(); i-- > 0;) {
    if (auto next = WithoutCoding(decoded ? decoded->bytes : body, ToLowerAscii(names[i]), max_bytes)) {
      next->is_whole &= !decoded || decoded->is_whole;
      decoded = std::move(next);
    }
  }
  if (!decoded) return {std::string(body.substr(0, max_bytes)), body.size() <= max_bytes};
  decoded->is_whole &= decoded->bytes.size() <= max_bytes;
  decoded->bytes.resize(std::min(decoded->bytes.size(), max_bytes));
  if (decoded->bytes.capacity() > 2 * decoded->bytes.size()) decoded->bytes.shrink_to_fit();
  return std::move(*decoded);
}

}  // namespace nuthatch::archive
