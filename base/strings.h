#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch {

constexpr bool IsAsciiDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsAsciiAlpha(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool IsAsciiSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char ToLowerAscii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

std::string ToLowerAscii(std::string_view text);
bool EqualsIgnoreCase(std::string_view a, std::string_view b);
bool StartsWithIgnoreCase(std::string_view text, std::string_view prefix);

// Removes ASCII white space from both ends.
std::string_view Trim(std::string_view text);

// Trims each piece and leaves out the empty ones.
std::vector<std::string_view> Split(std::string_view text, char separator);

std::string Join(const std::vector<std::string>& pieces, std::string_view separator);

// Empty unless all of `text` is one finite number.
std::optional<int64_t> ParseInt(std::string_view text);
std::optional<double> ParseDouble(std::string_view text);

// Two lower-case digits a byte.
std::string ToHex(std::string_view bytes);

// Replaces control characters other than tab and line feed, so that strangers' text cannot drive a terminal.
std::string Printable(std::string_view text);

// "1,234,567".
std::string WithCommas(int64_t number);

// "354 MB".
std::string HumanBytes(uint64_t bytes);

// With std::equal_to<>, lets a hash container keyed by std::string look up a view.
struct StringHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

}  // namespace nuthatch
