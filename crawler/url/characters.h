#pragma once

#include <array>
#include <string>
#include <string_view>

// Byte classes and percent-escapes, shared by the files that read URLs.

namespace nuthatch {

class ByteSet {
 public:
  constexpr explicit ByteSet(std::string_view members) {
    for (const char c : members) members_[static_cast<unsigned char>(c)] = true;
  }

  constexpr ByteSet With(std::string_view more) const {
    ByteSet set = *this;
    for (const char c : more) set.members_[static_cast<unsigned char>(c)] = true;
    return set;
  }

  // Adds the control characters and every byte outside ASCII.
  constexpr ByteSet WithUnprintable() const {
    ByteSet set = *this;
    for (size_t byte = 0; byte < set.members_.size(); ++byte) {
      if (byte < 0x20 || byte >= 0x7f) set.members_[byte] = true;
    }
    return set;
  }

  constexpr bool Has(char c) const { return members_[static_cast<unsigned char>(c)]; }

  // The position of the first member in `text` at or after `from`, or else the size of `text`.
  constexpr size_t FindIn(std::string_view text, size_t from = 0) const {
    while (from < text.size() && !Has(text[from])) ++from;
    return from;
  }

  // The length of the run of members that `text` begins with.
  constexpr size_t Span(std::string_view text) const {
    size_t length = 0;
    while (length < text.size() && Has(text[length])) ++length;
    return length;
  }

 private:
  std::array<bool, 256> members_{};
};

inline constexpr ByteSet kDigitBytes("0123456789");
inline constexpr ByteSet kLetterBytes("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");

// The value of a hexadecimal digit, or -1.
constexpr int HexDigitValue(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  const int lower = c | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

// The byte that a percent-escape at `text[at]` stands for, or -1 if there is no escape there.
constexpr int EscapedByteAt(std::string_view text, size_t at) {
  if (at + 2 >= text.size() || text[at] != '%') return -1;
  const int high = HexDigitValue(text[at + 1]);
  const int low = HexDigitValue(text[at + 2]);
  return high < 0 || low < 0 ? -1 : high * 16 + low;
}

inline void AppendPercentEscape(char c, std::string& out) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  const auto byte = static_cast<unsigned char>(c);
  out += '%';
  out += kDigits[byte / 16];
  out += kDigits[byte % 16];
}

// Appends `text` with the members of `escaped` percent-escaped.
inline void AppendEscaping(std::string_view text, const ByteSet& escaped, std::string& out) {
  while (true) {
    const size_t plain = escaped.FindIn(text);
    out.append(text.data(), plain);
    if (plain == text.size()) return;
    AppendPercentEscape(text[plain], out);
    text.remove_prefix(plain + 1);
  }
}

}  // namespace nuthatch
