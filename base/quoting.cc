#include "base/quoting.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "base/strings.h"
#include "base/utf8.h"

namespace nuthatch {

void AppendJsonString(std::string_view text, std::string& json) {
  const auto is_plain = [](char byte) {
    return byte >= ' ' && byte < 0x7F && byte != '"' && byte != '\\' && byte != '<';
  };
  json += '"';
  for (size_t offset = 0; offset < text.size();) {
    const size_t plain_end = std::find_if_not(text.begin() + offset, text.end(), is_plain) - text.begin();
    json += text.substr(offset, plain_end - offset);
    offset = plain_end;
    if (offset == text.size()) break;
    const char32_t code = NextCodePoint(text, offset);
    if (code == '"' || code == '\\') {
      json += {'\\', static_cast<char>(code)};
    } else if (code == '<' || IsControl(code)) {
      fmt::format_to(std::back_inserter(json), "\\u{:04x}", static_cast<uint32_t>(code));
    } else {
      AppendCodePoint(code, json);
    }
  }
  json += '"';
}

std::string JsonString(std::string_view text) {
  std::string json;
  AppendJsonString(text, json);
  return json;
}

std::string MarkupText(std::string_view text) {
  std::string markup;
  markup.reserve(text.size());
  for (size_t offset = 0; offset < text.size();) {
    switch (const char32_t code = NextCodePoint(text, offset)) {
      case '&':
        markup += "&amp;";
        break;
      case '<':
        markup += "&lt;";
        break;
      case '>':
        markup += "&gt;";
        break;
      case '"':
        markup += "&quot;";
        break;
      case '\'':
        markup += "&#39;";
        break;
      default:
        AppendCodePoint(IsControl(code) || code == 0xFFFE || code == 0xFFFF ? ' ' : code, markup);
    }
  }
  return markup;
}

std::string CsvCell(std::string_view text) {
  std::string cell = "\"";
  if (Trim(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0) cell += '\'';
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code = NextCodePoint(text, offset);
    if (code == '"') cell += '"';
    AppendCodePoint(code, cell);
  }
  return cell + '"';
}

}  // namespace nuthatch
