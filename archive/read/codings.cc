#include "archive/read/codings.h"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "base/error.h"
#include "base/strings.h"
#include "crawler/parse/encoding.h"
#include "crawler/parse/expansion.h"

namespace nuthatch::archive {
namespace {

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

// Servers send it with zlib's header, as RFC 9110 says, and without.
Expansion FromDeflate(std::string_view body, size_t max_bytes) {
  return ExpandDeflate(body, HasZlibHeader(body) ? DeflateWrapping::kZlib : DeflateWrapping::kNone,
                       max_bytes);
}

// Nothing if the body does not have that coding.
std::optional<DecodedBody> WithoutCoding(std::string_view body, const std::string& coding, size_t max_bytes) {
  if (coding == "chunked") return Unchunked(body);
  if ((coding == "gzip" || coding == "x-gzip") && body.starts_with(kGzipMagic)) {
    return Undamaged(ExpandDeflate(body, DeflateWrapping::kGzip, max_bytes), coding);
  }
  if (coding == "zstd" && body.starts_with(kZstdMagic))
    return Undamaged(Expand(body, max_bytes, ZstdStep()), coding);
  if (coding != "br" && coding != "deflate") return std::nullopt;
  // These two have no signature, so text lacks them unless it decodes to the end.
  try {
    DecodedBody plain = Undamaged(
        coding == "br" ? Expand(body, max_bytes, BrotliStep()) : FromDeflate(body, max_bytes), coding);
    if ((plain.is_whole && !plain.bytes.empty()) || !IsValidUtf8(body)) return plain;
  } catch (const DecodeError&) {
    if (!IsValidUtf8(body)) throw;
  }
  return std::nullopt;
}

}  // namespace

DecodedBody DecodeBody(std::string_view body, std::string_view codings, size_t max_bytes) {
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
