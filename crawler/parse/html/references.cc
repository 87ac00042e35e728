#include "crawler/parse/html/references.h"

#include <charconv>
#include <cstdint>
#include <utility>

#include "base/utf8.h"
#include "crawler/parse/html/gumbo_tree.h"
#include "crawler/url/characters.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxReferenceBytes = 64;

std::string DecodeWithGumbo(std::string_view value) {
  std::string html = "<html a=\"";
  for (const char c : value) html += c == '"' ? std::string_view("&quot;") : std::string_view(&c, 1);
  std::string decoded;
  WithGumboTree(html + "\">", [&](const GumboNode& root) {
    decoded = gumbo_get_attribute(&root.v.element.attributes, "a")->value;
  });
  return decoded;
}

}  // namespace

std::string_view LeadingReference(std::string_view text) {
  static constexpr ByteSet kReferenceBytes = kLetterBytes.With("0123456789#");
  const size_t length = 1 + kReferenceBytes.Span(text.substr(1, kMaxReferenceBytes));
  return text.substr(0, length + (text.substr(length).starts_with(';') ? 1 : 0));
}

bool AppendCommonReference(std::string_view reference, std::string& text) {
  static constexpr std::pair<std::string_view, char32_t> kNamed[] = {
      {"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&nbsp;", 0xA0}, {"&", '&'}};
  uint32_t code = 0;
  if (reference.starts_with("&#") && reference.ends_with(';')) {
    const bool hex = reference[2] == 'x';
    const char* end = &reference.back();
    if (std::from_chars(reference.data() + (hex ? 3 : 2), end, code, hex ? 16 : 10).ptr != end) return false;
  }
  for (const auto& [name, named_code] : kNamed) {
    if (reference == name) code = named_code;
  }
  // The standard gives other meanings to numbers outside these ranges.
  if (code < 0x20 || (code >= 0x7F && code < 0xA0) || code >= 0xD800) return false;
  AppendCodePoint(code, text);
  return true;
}

std::string DecodeAttribute(std::string_view value) {
  std::string decoded;
  for (std::string_view rest = value;;) {
    const size_t at = rest.find('&');
    decoded += rest.substr(0, at);
    if (at == std::string_view::npos) return decoded;
    const std::string_view reference = LeadingReference(rest.substr(at));
    rest.remove_prefix(at + reference.size());
    if (AppendCommonReference(reference, decoded)) continue;
    const bool is_parameter = rest.starts_with('=') && !reference.ends_with(';') && reference[1] != '#';
    if (!is_parameter) return DecodeWithGumbo(value);
    decoded += reference;
  }
}

}  // namespace nuthatch
