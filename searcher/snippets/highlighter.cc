#include "searcher/snippets/highlighter.h"

#include <algorithm>

#include "base/utf8.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::searcher {
namespace {

// Most words of a text are ruled out by their first byte.
bool IsFormOf(const PhraseWord& word, const std::string& term) {
  const auto first_byte = [](const std::string& text) { return static_cast<uint8_t>(text[0]); };
  return !word.forms.empty() && first_byte(term) >= first_byte(word.forms.front()) &&
         first_byte(term) <= first_byte(word.forms.back()) &&
         std::binary_search(word.forms.begin(), word.forms.end(), term);
}

// What stands at one position: a word or character, and perhaps a pair.
struct Slot {
  std::string term;
  std::string pair;
  uint32_t begin = 0;
  uint32_t term_end = 0;
  uint32_t pair_end = 0;

  // Where `word` ends if it stands here, else 0.
  [[nodiscard]] uint32_t EndOf(const PhraseWord& word) const {
    if (IsFormOf(word, term)) return term_end;
    return pair_end != 0 && IsFormOf(word, pair) ? pair_end : 0;
  }
};

std::vector<Slot> SlotsOf(std::string_view text) {
  std::vector<Slot> slots;
  slots.reserve(64);
  shard::Tokenizer tokenizer(text);
  for (shard::Token token; tokenizer.Next(token);) {
    if (token.kind == shard::TokenKind::kPair) {
      slots.back().pair = token.term;
      slots.back().pair_end = token.end;
    } else {
      slots.push_back({.term = std::string(token.term), .begin = token.begin, .term_end = token.end});
    }
  }
  return slots;
}

// Where `sought` ends if it begins at the first of `slots`, else 0.
uint32_t EndOfMatch(const SoughtText& sought, std::span<const Slot> slots) {
  uint32_t end = 0;
  for (const PhraseWord& word : sought.words) {
    end = static_cast<size_t>(word.position) < slots.size() ? slots[word.position].EndOf(word) : 0;
    if (end == 0) break;
  }
  return end;
}

}  // namespace

std::string OnOneLine(std::string_view text) {
  const auto is_plain = [](char byte) { return byte > ' ' && byte < 0x7F; };
  std::string line;
  line.reserve(text.size());
  for (size_t offset = 0; offset < text.size();) {
    if (is_plain(text[offset])) {
      line += text[offset++];
    } else if (const char32_t code = NextCodePoint(text, offset);
               code != ' ' && code != 0xA0 && !IsControl(code)) {
      AppendCodePoint(code, line);
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

HighlightedText Highlighted(std::string_view text, std::span<const SoughtText> sought) {
  HighlightedText result{OnOneLine(text)};
  if (sought.empty()) return result;
  const std::vector<Slot> slots = SlotsOf(result.text);
  std::vector<Highlight>& highlights = result.highlights;
  for (size_t i = 0; i < slots.size(); ++i) {
    uint32_t end = 0;
    for (const SoughtText& each : sought) end = std::max(end, EndOfMatch(each, std::span(slots).subspan(i)));
    if (end == 0) continue;
    if (highlights.empty() || highlights.back().end < slots[i].begin)
      highlights.push_back({slots[i].begin, end});
    highlights.back().end = std::max(highlights.back().end, end);
  }
  return result;
}

}  // namespace nuthatch::searcher
