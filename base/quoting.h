#pragma once

#include <string>
#include <string_view>

// Keeps strangers' text as text in other formats. The results are valid UTF-8 whatever the input.

namespace nuthatch {

// With its quotes. Escapes more than JSON demands, so that it is inert on a terminal and inside a <script>.
void AppendJsonString(std::string_view text, std::string& json);
std::string JsonString(std::string_view text);

// The array of json_of(item) for each item.
template <typename Items, typename JsonOf>
std::string JsonArray(const Items& items, JsonOf json_of) {
  std::string json = "[";
  for (const auto& item : items) json.append(json.size() > 1 ? "," : "").append(json_of(item));
  return json + ']';
}

// For HTML or XML, in an element or in a quoted attribute. Control characters become spaces.
std::string MarkupText(std::string_view text);

// With its quotes. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string CsvCell(std::string_view text);

}  // namespace nuthatch
