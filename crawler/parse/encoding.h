#pragma once

#include <string>
#include <string_view>

namespace nuthatch {

// One of the character encodings of the WHATWG Encoding standard. They are compared by address.
struct Encoding {
  std::string_view name;  // The standard's, in lower case.
  const char* converter;  // ICU's name for what browsers decode it with.

  // The encoding that `label` stands for in a browser, or null: "latin1" gives windows-1252.
  static const Encoding* Find(std::string_view label);

  static const Encoding& Utf8();

  bool IsUtf16() const { return name.starts_with("utf-16"); }

  // Bytes that mean nothing become U+FFFD.
  std::string ToUtf8(std::string_view bytes) const;

  std::string FromUtf8(std::string_view text) const;
};

bool IsValidUtf8(std::string_view bytes);

// Quick if there is nothing to replace.
std::string ToValidUtf8(std::string_view bytes);

}  // namespace nuthatch
