#pragma once

#include <string>
#include <string_view>

// Keeps strangers' text as text in other formats. The results are valid UTF-8 whatever the input.

namespace nuthatch {

// With its quotes. Escapes more than JSON demands, so that it is inert on a terminal and inside a <script>.
void AppendJsonString(std::string_view text, std::string& json);
std::string JsonString(std::string_view text);

// With its quotes. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string CsvCell(std::string_view text);

}  // namespace nuthatch
