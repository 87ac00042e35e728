#include "crawler/parse/media_type.h"

#include <algorithm>

#include "base/strings.h"
#include "crawler/url/characters.h"

namespace nuthatch {
namespace {

constexpr std::string_view kUnknownMediaType = "application/octet-stream";

bool LooksLikeHtml(std::string_view bytes) {
  constexpr std::string_view kSigns[] = {"<!doctype html", "<html", "<head",  "<body", "<title", "<h1",
                                         "<div",           "<p>",   "<a href"};
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  const std::string start = ToLowerAscii(Trim(bytes));
  return start.starts_with('<') &&
         std::any_of(std::begin(kSigns), std::end(kSigns),
                     [&](std::string_view sign) { return start.find(sign) != std::string::npos; });
}

bool LooksLikeText(std::string_view bytes) {
  return !bytes.starts_with("%PDF") &&
         std::all_of(bytes.begin(), bytes.end(), [](char c) { return (c & 0xE0) != 0 || IsAsciiSpace(c); });
}

}  // namespace

std::string MediaTypeOf(std::string_view content_type, std::string_view first_bytes) {
  constexpr ByteSet kTypeBytes = kLetterBytes.With("0123456789/+-._");
  constexpr size_t kMaxTypeBytes = 100;
  content_type = Trim(content_type).substr(0, kMaxTypeBytes);
  std::string stated = ToLowerAscii(content_type.substr(0, kTypeBytes.Span(content_type)));
  const bool missing = stated.find('/') == std::string::npos;
  if (!missing && stated != kUnknownMediaType) return stated;

  first_bytes = first_bytes.substr(0, kSniffBytes);
  if (LooksLikeHtml(first_bytes)) return "text/html";
  return std::string(missing && LooksLikeText(first_bytes) ? "text/plain" : kUnknownMediaType);
}

DocumentKind KindOf(std::string_view media_type) {
  if (media_type == "text/html" || media_type == "application/xhtml+xml") return DocumentKind::kHtml;
  if (media_type == "text/plain" || media_type == "text/markdown") return DocumentKind::kPlainText;
  return DocumentKind::kUnsupported;
}

}  // namespace nuthatch
