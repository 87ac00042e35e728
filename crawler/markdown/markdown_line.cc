#include "crawler/markdown/markdown_line.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"
#include "crawler/url/characters.h"

namespace nuthatch {
namespace {

constexpr ByteSet kMarkdownSpecialBytes("\\`*_[]<&~");

bool PartsWords(char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\x7f'; }
bool IsAsciiLetterOrDigit(char c) { return IsAsciiAlpha(c) || IsAsciiDigit(c); }

char32_t CharacterAt(std::string_view text, size_t at) { return NextCodePoint(text, at); }

char32_t CharacterBefore(std::string_view text, size_t end) {
  if (end == 0) return ' ';
  while (--end > 0 && (text[end] & 0xC0) == 0x80) continue;
  return CharacterAt(text, end);
}

// CommonMark's rule for a run of asterisks that has `inside` on the side of its words.
bool Flanks(char32_t inside, char32_t outside) {
  const auto is = [](char32_t code, uint32_t kinds) {
    return (U_GET_GC_MASK(static_cast<UChar32>(code)) & kinds) != 0;
  };
  constexpr uint32_t kPunctuation = U_GC_P_MASK | U_GC_S_MASK;
  return !is(inside, U_GC_Z_MASK) && (!is(inside, kPunctuation) || is(outside, kPunctuation | U_GC_ZS_MASK));
}

// Whether the ampersand that `text` begins with could be read as the start of a reference.
bool MayBeginReference(std::string_view text) {
  const auto* end = std::find_if_not(text.begin() + 1, text.end(),
                                     [](char c) { return IsAsciiLetterOrDigit(c) || c == '#'; });
  return end == text.end() || *end == ';';
}

std::string MarkdownDestination(std::string_view url) {
  std::string destination = "](";
  for (size_t i = 0; i < url.size(); ++i) {
    const char c = url[i];
    if (c == '(' || c == ')' || c == '\\' || (c == '&' && MayBeginReference(url.substr(i))))
      destination += '\\';
    destination += c == '`' ? "%60" : url.substr(i, 1);
  }
  return destination + ')';
}

}  // namespace

size_t LongestBacktickRun(std::string_view text) {
  size_t longest = 0;
  size_t run = 0;
  for (const char c : text) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
  return longest;
}

void MarkdownLine::AddText(std::string_view text, const Style& style) {
  while (!text.empty()) {
    const std::string_view word(text.begin(), std::find_if(text.begin(), text.end(), PartsWords));
    text.remove_prefix(std::max<size_t>(word.size(), 1));
    if (word.empty()) {
      AddSpace();
      continue;
    }
    BeginWord(style, CharacterAt(word, 0));
    if (style.code) {
      line_ += word;
    } else {
      AppendEscaped(word);
    }
  }
}

void MarkdownLine::AddImage(std::string_view alternative, std::string_view url, const Style& style) {
  MarkdownLine words(0);
  words.AddText(alternative, {});
  if (words.line_.empty() || !Afford(url)) return;
  BeginWord({.link = style.link}, '!');
  line_.append("![").append(words.line_).append(MarkdownDestination(url));
}

std::string MarkdownLine::Take() {
  space_due_ = false;
  BeginWord({}, ' ');
  return std::exchange(line_, {});
}

void MarkdownLine::BeginWord(const Style& style, char32_t next) {
  const std::array<bool, kLevels> wanted = {!style.link.empty(), style.strong && !style.code,
                                            style.emphasis && !style.code, style.code};
  size_t kept = 0;
  if (link_ == style.link) {
    while (kept < kLevels && wanted[kept] == (starts_[kept] != kClosed)) ++kept;
  }
  for (size_t level = kLevels; level-- > kept;) Close(level, space_due_ ? ' ' : next);
  if (std::exchange(space_due_, false)) line_ += ' ';
  for (size_t level = kept; level < kLevels; ++level) starts_[level] = wanted[level] ? line_.size() : kClosed;
  if (kept == kLink) link_ = style.link;
}

// The opening mark goes in only now, when it is known what lies between the two.
void MarkdownLine::Close(size_t level, char32_t next) {
  const size_t start = std::exchange(starts_[level], kClosed);
  if (start == kClosed) return;
  const char32_t before = CharacterBefore(line_, start);
  if (level == kLink) {
    // Code is not escaped, and "[`]:" at the start of a line would define a link and show nothing.
    if ((start == 0 && line_.contains("]:")) || !Afford(link_)) return;
    line_.replace(start - (before == '!' ? 1 : 0), before == '!' ? 1 : 0, before == '!' ? "\\![" : "[");
    line_ += MarkdownDestination(link_);
  } else if (level == kCode) {
    const std::string fence(LongestBacktickRun(std::string_view(line_).substr(start)) + 1, '`');
    const std::string pad(fence.size() > 1 ? 1 : 0, ' ');
    line_.insert(start, (before == '`' ? " " : "") + fence + pad).append(pad).append(fence);
  } else if (starts_[kStrong] < start && before != ' ') {
    return;  // An asterisk here could end the strong text instead.
  } else if (before != '*' && Flanks(CharacterAt(line_, start), before) &&
             Flanks(CharacterBefore(line_, line_.size()), next)) {
    const char* mark = level == kStrong ? "**" : "*";
    line_.insert(start, mark).append(mark);
  }
}

void MarkdownLine::AppendEscaped(std::string_view word) {
  size_t done = 0;
  for (size_t at = 0; (at = kMarkdownSpecialBytes.FindIn(word, at)) < word.size(); ++at) {
    if (word[at] == '&' && !MayBeginReference(word.substr(at))) continue;
    const bool inside_word = at > 0 && at + 1 < word.size() && IsAsciiLetterOrDigit(word[at - 1]) &&
                             IsAsciiLetterOrDigit(word[at + 1]);
    if (word[at] == '_' && inside_word) continue;
    line_.append(word.substr(done, at - done)) += '\\';
    done = at;
  }
  line_ += word.substr(done);
}

bool MarkdownLine::Afford(std::string_view url) {
  if (url.size() > url_budget_) return false;
  url_budget_ -= url.size();
  return true;
}

}  // namespace nuthatch
