#include "base/utf8.h"

#include <unicode/utf8.h>

namespace nuthatch {

char32_t NextCodePoint(std::string_view text, size_t& offset) {
  UChar32 code = 0;
  U8_NEXT_OR_FFFD(reinterpret_cast<const uint8_t*>(text.data()), offset, text.size(), code);
  return static_cast<char32_t>(code);
}

std::u32string CodePoints(std::string_view text) {
  std::u32string codes;
  for (size_t offset = 0; offset < text.size();) codes += NextCodePoint(text, offset);
  return codes;
}

void AppendCodePoint(char32_t code, std::string& text) {
  char bytes[U8_MAX_LENGTH];
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  text.append(bytes, size);
}

bool IsControl(char32_t code) {
  return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace nuthatch
