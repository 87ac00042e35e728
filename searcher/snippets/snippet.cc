#include "searcher/snippets/snippet.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "shard/analysis/text_marks.h"
#include "shard/fields.h"

namespace nuthatch::searcher {
namespace {

constexpr size_t kUsualSnippetBytes = 200;
constexpr size_t kMaxSnippetBytes = 400;
constexpr size_t kMaxLeadBytes = 100;
constexpr uint32_t kMaxLeadWords = 16;  // How far back the start of the sentence may lie.
constexpr uint32_t kUsualLeadWords = 5;

// Bounds the read where marks are missing, as in an index that another program wrote.
constexpr size_t kMaxBytesRead = 256 << 10;

// Whether a sentence ends in the text between two words.
bool EndsSentence(std::string_view gap) {
  if (gap == " ") return false;
  for (const std::string_view stop : {". ", "! ", "? ", "\n", "。", "！", "？"}) {
    if (gap.contains(stop)) return true;
  }
  return false;
}

// A piece of the content that starts at a word, or at the very start.
struct Excerpt {
  std::string text;
  uint32_t first_position = 0;
  bool reaches_end = false;
};

Excerpt ReadAround(shard::StoredDocument& document, const shard::StoredValue& content, Passage passage) {
  const shard::StoredValue* stored_marks = document.Find(shard::kMarksField);
  const std::string marks = stored_marks != nullptr ? document.Read(*stored_marks) : std::string();
  const size_t lead_start = passage.first - std::min(passage.first, kMaxLeadWords + 1);
  const size_t first_mark = std::min(lead_start / shard::kPositionsPerMark, marks.size() / 4);
  const size_t last_mark = (passage.last + kUsualSnippetBytes / 2) / shard::kPositionsPerMark + 1;
  const size_t begin = std::min(shard::TextMarkOffset(marks, first_mark), content.size);
  const size_t end = std::clamp<size_t>(shard::TextMarkOffset(marks, last_mark), begin, content.size);
  Excerpt excerpt{document.Read(content, begin, std::min(end - begin, kMaxBytesRead))};
  excerpt.first_position = static_cast<uint32_t>(first_mark * shard::kPositionsPerMark);
  excerpt.reaches_end = begin + excerpt.text.size() == content.size;
  return excerpt;
}

struct WordPlace {
  uint32_t begin;
  uint32_t end;
  bool starts_sentence;
};

// The words from a little before the passage to well after it, and the index of the passage's first.
std::pair<std::vector<WordPlace>, size_t> WordsAround(const Excerpt& excerpt, Passage passage) {
  std::vector<WordPlace> words;
  words.reserve(128);
  size_t anchor = 0;
  uint32_t previous_end = 0;
  shard::Tokenizer tokenizer(excerpt.text);
  for (shard::Token token; tokenizer.Next(token);) {
    if (token.kind == shard::TokenKind::kPair) continue;
    const uint32_t position = excerpt.first_position + token.position;
    const uint32_t gap_begin = std::min(std::exchange(previous_end, token.end), token.begin);
    if (position + kMaxLeadWords < passage.first) continue;
    if (position <= passage.first) anchor = words.size();
    const std::string_view gap = std::string_view(excerpt.text).substr(gap_begin, token.begin - gap_begin);
    words.push_back({token.begin, token.end, position == 0 || EndsSentence(gap)});
    if (token.end > words[anchor].begin + kMaxSnippetBytes) break;
  }
  return {std::move(words), anchor};
}

size_t FirstWordShown(const std::vector<WordPlace>& words, size_t anchor) {
  const auto within_reach = [&](size_t i) { return words[anchor].begin - words[i].begin <= kMaxLeadBytes; };
  for (size_t i = anchor + 1; i-- > 0 && within_reach(i);) {
    if (words[i].starts_sentence) return i;
  }
  size_t first = anchor - std::min<size_t>(anchor, kUsualLeadWords);
  while (!within_reach(first)) ++first;
  return first;
}

}  // namespace

std::string CutSnippet(shard::StoredDocument& document, Passage passage) {
  const shard::StoredValue* content = document.Find(shard::kContentField);
  if (content == nullptr || content->type != shard::StoredType::kString) return {};
  const Excerpt excerpt = ReadAround(document, *content, passage);
  const auto [words, anchor] = WordsAround(excerpt, passage);
  if (words.empty()) return passage.first > 0 ? CutSnippet(document, {}) : std::string();

  const size_t first = FirstWordShown(words, anchor);
  const size_t last_sought = anchor + (passage.last - passage.first) + 1;  // One more, in case it is a pair.
  size_t last = anchor;
  for (; last + 1 < words.size(); ++last) {
    const size_t room = last < last_sought ? kMaxSnippetBytes : kUsualSnippetBytes;
    if (words[last + 1].end - words[first].begin > room) break;
  }

  const std::string_view text = excerpt.text;
  size_t begin = words[first].begin;
  if (excerpt.first_position == 0 && first == 0 && words[0].starts_sentence && begin <= kMaxLeadBytes)
    begin = 0;
  std::string snippet = words[first].starts_sentence ? "" : "… ";
  if (excerpt.reaches_end && text.size() - begin <= kUsualSnippetBytes + kMaxLeadBytes / 2) {
    return snippet.append(text.substr(begin));
  }
  // A word is cut only where it is far longer than any real one.
  return snippet.append(text.substr(begin, std::min<size_t>(words[last].end - begin, kMaxSnippetBytes))) +
         " …";
}

std::string CutToSnippet(std::string text) {
  if (text.size() <= kMaxSnippetBytes) return text;
  size_t end = 0;
  shard::Tokenizer tokenizer(text);
  for (shard::Token token; tokenizer.Next(token) && token.end < kMaxSnippetBytes;) end = token.end;
  return text.replace(end, std::string::npos, " …");
}

}  // namespace nuthatch::searcher
