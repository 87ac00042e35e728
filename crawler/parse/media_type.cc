#include "crawler/parse/media_type.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/config.h"
#include "base/error.h"
#include "base/strings.h"
#include "crawler/url/characters.h"

namespace nuthatch {
namespace {

constexpr std::string_view kUnknownMediaType = "application/octet-stream";
constexpr std::string_view kSomeOoxmlType = "application/x-ooxml";  // Only the whole file tells which.
constexpr std::string_view kOoxmlTypePrefix = "application/vnd.openxmlformats-officedocument.";
constexpr std::string_view kOpenDocumentTypePrefix = "application/vnd.oasis.opendocument.";
constexpr ByteSet kMediaTypeBytes = kLetterBytes.With("0123456789/+-._");

constexpr std::pair<std::string_view, std::string_view> kExtensions[] = {
    {"html", "text/html"},
    {"htm", "text/html"},
    {"txt", "text/plain"},
    {"md", "text/markdown"},
    {"markdown", "text/markdown"},
    {"pdf", "application/pdf"},
    {"rtf", "application/rtf"},
    {"doc", "application/msword"},
    {"xls", "application/vnd.ms-excel"},
    {"ppt", "application/vnd.ms-powerpoint"},
    {"docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
    {"xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
    {"pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"},
    {"odt", "application/vnd.oasis.opendocument.text"},
    {"ods", "application/vnd.oasis.opendocument.spreadsheet"},
    {"odp", "application/vnd.oasis.opendocument.presentation"},
    {"odg", "application/vnd.oasis.opendocument.graphics"},
    {"epub", "application/epub+zip"},
    {"csv", "text/csv"},
    {"ps", "application/postscript"}};

bool HoldsAnyOf(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(), [&](auto part) { return text.find(part) != text.npos; });
}

bool LooksLikeHtml(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return Trim(bytes).starts_with('<') &&
         HoldsAnyOf(ToLowerAscii(bytes),
                    {"<!doctype html", "<html", "<head", "<body", "<title", "<h1", "<div", "<p>", "<a href"});
}

bool LooksLikeText(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
         std::all_of(bytes.begin(), bytes.end(), [](char c) { return (c & 0xE0) != 0 || IsAsciiSpace(c); });
}

// Empty unless the bytes begin a ZIP file.
std::string_view FirstZipMember(std::string_view bytes) {
  constexpr size_t kHeaderBytes = 30;
  if (bytes.size() < kHeaderBytes || !bytes.starts_with("PK\3\4")) return {};
  return bytes.substr(kHeaderBytes, LoadLittleEndian<uint16_t>(&bytes[26]));
}

std::string_view TypeOfZip(std::string_view bytes, std::string_view by_name) {
  if (KindOf(by_name) == DocumentKind::kOffice || by_name.ends_with("+zip")) return by_name;
  const std::string_view member = FirstZipMember(bytes);
  if (const size_t at = bytes.find("application/"); member == "mimetype" && at != std::string_view::npos) {
    return bytes.substr(at, ByteSet("abcdefghijklmnopqrstuvwxyz/+-.").Span(bytes.substr(at + 12)) + 12);
  }
  for (const std::string_view start :
       {"[Content_Types].xml", "_rels/", "docProps/", "customXml/", "word/", "xl/", "ppt/"}) {
    if (member.starts_with(start)) return kSomeOoxmlType;
  }
  return kZipType;
}

// The type that a signature proves, or empty.
std::string_view TypeBySignature(std::string_view bytes, std::string_view by_name) {
  if (Trim(bytes).starts_with("%PDF-")) return "application/pdf";
  if (bytes.starts_with("{\\rtf")) return "application/rtf";
  return FirstZipMember(bytes).empty() ? std::string_view() : TypeOfZip(bytes, by_name);
}

}  // namespace

std::string_view MediaTypeOfName(std::string_view name) {
  const size_t dot = name.rfind('.');
  for (const auto& [extension, type] : kExtensions) {
    if (dot != std::string_view::npos && EqualsIgnoreCase(name.substr(dot + 1), extension)) return type;
  }
  return {};
}

std::string MediaTypeOf(std::string_view content_type, std::string_view first_bytes, std::string_view url) {
  constexpr size_t kMaxTypeBytes = 100;
  content_type = Trim(content_type).substr(0, kMaxTypeBytes);
  std::string stated = ToLowerAscii(content_type.substr(0, kMediaTypeBytes.Span(content_type)));
  first_bytes = first_bytes.substr(0, kSniffBytes);
  const bool missing = !stated.contains('/');
  const bool vague = missing || HoldsAnyOf(stated, {"octet", "download", "unknown", "binary"});
  const DocumentKind kind = KindOf(stated);
  // Old servers label every Office file as one of 1997.
  const bool doubtful = vague || kind != DocumentKind::kUnsupported || stated == kZipType ||
                        stated.starts_with("application/x-zip") || stated == "application/vnd.ms-excel" ||
                        stated == "application/vnd.ms-powerpoint";
  if (!doubtful) return stated;

  const std::string_view by_name = MediaTypeOfName(url.substr(0, url.find('?')));
  if (const std::string_view proven = TypeBySignature(first_bytes, by_name); !proven.empty()) {
    return kind == DocumentKind::kOffice && first_bytes.starts_with("PK") ? stated : std::string(proven);
  }
  if (stated == "text/plain" || vague) {
    if (by_name == "text/markdown" && LooksLikeText(first_bytes)) return std::string(by_name);
  }
  if (kind <= DocumentKind::kMarkdown) return stated;
  if (LooksLikeHtml(first_bytes)) return "text/html";  // Such as a login page in a document's place.
  if (!vague) return stated;
  if (!by_name.empty() && (!by_name.starts_with("text/") || LooksLikeText(first_bytes)))
    return std::string(by_name);
  return std::string(missing && LooksLikeText(first_bytes) ? "text/plain" : kUnknownMediaType);
}

DocumentKind KindOf(std::string_view type) {
  if (type == "text/html" || type == "application/xhtml+xml") return DocumentKind::kHtml;
  if (type == "text/plain") return DocumentKind::kPlainText;
  if (type == "text/markdown" || type == "text/x-markdown" || type == "text/x-web-markdown") {
    return DocumentKind::kMarkdown;
  }
  if (type == "application/pdf" || type == "application/x-pdf") return DocumentKind::kPdf;
  if (type.starts_with(kOoxmlTypePrefix) || type.starts_with(kOpenDocumentTypePrefix) ||
      type == kSomeOoxmlType || type == "application/x-tika-ooxml" ||
      (type.ends_with(".macroenabled.12") && !HoldsAnyOf(type, {".binary."}))) {
    return DocumentKind::kOffice;
  }
  if (type == "application/msword") return DocumentKind::kWord97;
  return type == "application/rtf" || type == "text/rtf" ? DocumentKind::kRtf : DocumentKind::kUnsupported;
}

WantedTypes::WantedTypes(const Config& config) {
  constexpr std::string_view kPrefix = "parser.command.";
  for (const auto& [property, command] : config.Entries(kPrefix)) {
    std::string type = ToLowerAscii(std::string_view(property).substr(kPrefix.size()));
    if (!type.contains('/')) {
      throw Error(property +
                  " names no media type, as parser.command.image/png or parser.command.image/* would");
    }
    if (config.Has(property)) commands_.emplace_back(std::move(type), command);
  }
}

bool WantedTypes::Has(std::string_view media_type, std::string_view first_bytes) const {
  return KindOf(media_type) != DocumentKind::kUnsupported || !CommandFor(media_type).empty() ||
         (media_type == kZipType &&
          KindOf(MediaTypeOfName(FirstZipMember(first_bytes))) != DocumentKind::kUnsupported);
}

std::string_view WantedTypes::CommandFor(std::string_view media_type) const {
  std::string_view for_family;
  for (const auto& [type, command] : commands_) {
    if (type == media_type) return command;
    if (type.ends_with("/*") && media_type.starts_with(std::string_view(type).substr(0, type.size() - 1))) {
      for_family = command;
    }
  }
  return KindOf(media_type) == DocumentKind::kUnsupported ? for_family : std::string_view();
}

}  // namespace nuthatch
