#pragma once

#include <string>
#include <string_view>

namespace nuthatch {

// Reads the character at `offset` and moves past it. Ill-formed bytes give U+FFFD.
char32_t NextCodePoint(std::string_view text, size_t& offset);

std::u32string CodePoints(std::string_view text);

void AppendCodePoint(char32_t code, std::string& text);

// Includes the characters that end a line or turn the direction of whatever is printed after them.
bool IsControl(char32_t code);

}  // namespace nuthatch
