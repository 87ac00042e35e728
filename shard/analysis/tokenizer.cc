#include "shard/analysis/tokenizer.h"

#include <unicode/utf8.h>

#include <array>

#include "base/utf8.h"
#include "shard/analysis/character_roles.h"

namespace nuthatch::shard {
namespace {

// Unicode's stream-safe bound on a run of marks, which keeps the sorting of marks from going quadratic.
constexpr int kMaxFoldedTogether = 31;
constexpr size_t kMaxClusterLength = 5;

// The folded form of each ASCII letter, digit and underscore; 0 for every other byte.
constexpr std::array<char, 256> kAsciiWordBytes = [] {
  std::array<char, 256> table{};
  for (char letter = 'a'; letter <= 'z'; ++letter) table[letter] = table[letter - 'a' + 'A'] = letter;
  for (char digit = '0'; digit <= '9'; ++digit) table[digit] = digit;
  table['_'] = '_';
  return table;
}();

bool IsAsciiDigitByte(uint8_t byte) { return byte >= '0' && byte <= '9'; }

bool StartsWord(Role role) {
  return role == Role::kLetter || role == Role::kDigit || role == Role::kConnector;
}

}  // namespace

bool Tokenizer::Next(Token& token) {
  if (!pending_pair_.term.empty()) {
    token = pending_pair_;
    pending_pair_.term = {};
    return true;
  }
  if (taken_ == folded_.size() && NextAsciiWord(token)) return true;
  return NextFolded(token);
}

// Takes the next word if it is plain ASCII. Otherwise, as also at the end of the text, it stops in front of
// whatever needs the full rules.
bool Tokenizer::NextAsciiWord(Token& token) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text_.data());
  const size_t text_size = text_.size();
  size_t begin = cursor_;
  while (begin < text_size && kAsciiWordBytes[bytes[begin]] == 0 && bytes[begin] < 0x80) ++begin;
  cursor_ = begin;

  // The text's last two bytes go the slow way, so that looking ahead needs no check.
  if (text_size - begin < 3) return false;
  const size_t limit = std::min(text_size - 2 - begin, kMaxTermBytes);
  const uint8_t* word = bytes + begin;
  size_t size = 0;
  for (; size < limit; ++size) {
    char folded = kAsciiWordBytes[word[size]];
    if (folded == 0) {
      if (word[size] != '.' || !IsAsciiDigitByte(word[size - 1])) break;
      if (word[size + 1] >= 0x80) return false;
      if (!IsAsciiDigitByte(word[size + 1])) break;
      folded = '.';
    }
    term_[size] = folded;
  }
  const uint8_t after = word[size];
  if (size == limit || after >= 0x80 || after == '+' || after == '#') return false;
  if (word[0] == '_' && std::string_view(term_, size).find_first_not_of('_') == std::string_view::npos) {
    return false;
  }

  cursor_ = begin + size;
  token = {{term_, size}, next_position_++, static_cast<uint32_t>(begin), static_cast<uint32_t>(cursor_)};
  return true;
}

bool Tokenizer::NextFolded(Token& token) {
  token.term = {};
  while (token.term.empty()) {
    const Folded first = Ahead(0);
    term_size_ = 0;
    token = {.position = next_position_, .begin = first.begin, .end = first.end};
    if (first.role == Role::kEndOfText) return false;
    if (StartsWord(first.role)) {
      TakeWord(token);
    } else if (first.role == Role::kUnspaced) {
      TakeCharacter(token);
    } else {
      if (first.role == Role::kEmoji) AppendToTerm(first.code);
      token.term = {term_, term_size_};
      ++taken_;
    }
  }
  ++next_position_;

  // Hands ASCII that was only looked at back to the fast path.
  if (taken_ < folded_.size()) {
    const uint32_t next = folded_[taken_].begin;
    if (next >= token.end && next < text_.size() && static_cast<uint8_t>(text_[next]) < 0x80) {
      cursor_ = next;
      folded_.clear();
      taken_ = 0;
    }
  }
  return true;
}

void Tokenizer::TakeWord(Token& token) {
  const auto take = [&] {
    const Folded next = Ahead(0);
    AppendToTerm(next.code);
    token.end = next.end;
    ++taken_;
  };
  bool has_substance = false;
  for (Role previous = Role::kSeparator;;) {
    const Folded next = Ahead(0);
    const bool in_number = next.code == '.' && previous == Role::kDigit && Ahead(1).role == Role::kDigit;
    if (!StartsWord(next.role) && next.role != Role::kMark && !in_number) break;
    has_substance |= next.role == Role::kLetter || next.role == Role::kDigit;
    previous = next.role;
    take();
  }
  if (!has_substance) return;

  if (term_size_ == 1 && term_[0] >= 'a') {
    if (Ahead(0).code == '+' && Ahead(1).code == '+') {
      take();
      take();
    } else if (Ahead(0).code == '#' && Ahead(1).role != Role::kLetter) {
      take();
    }
  }
  if (term_size_ > kMaxTermBytes) {
    term_size_ = kMaxTermBytes;
    while (U8_IS_TRAIL(term_[term_size_])) --term_size_;
  }
  token.term = {term_, term_size_};
}

void Tokenizer::TakeCharacter(Token& token) {
  const size_t length = AppendCluster();
  token.kind = TokenKind::kCharacter;
  token.term = {term_, term_size_};
  token.end = Ahead(length - 1).end;
  taken_ += length;
  if (Ahead(0).role != Role::kUnspaced) return;

  const uint32_t pair_end = Ahead(AppendCluster() - 1).end;
  pending_pair_ = {{term_, term_size_}, token.position, token.begin, pair_end, TokenKind::kPair};
}

// Appends the next character with its marks, without taking them, and returns their number.
size_t Tokenizer::AppendCluster() {
  size_t length = 0;
  do {
    AppendToTerm(Ahead(length++).code);
  } while (length < kMaxClusterLength && Ahead(length).role == Role::kMark);
  return length;
}

void Tokenizer::AppendToTerm(char32_t code) {
  if (term_size_ <= kMaxTermBytes) U8_APPEND_UNSAFE(term_, term_size_, code);
}

Tokenizer::Folded Tokenizer::Ahead(size_t distance) {
  while (taken_ + distance >= folded_.size()) FoldMore();
  return folded_[taken_ + distance];
}

// Folds the next character, along with any that folding may join to it.
void Tokenizer::FoldMore() {
  if (taken_ >= 64) {
    folded_.erase(folded_.begin(), folded_.begin() + static_cast<ptrdiff_t>(taken_));
    taken_ = 0;
  }
  const auto begin = static_cast<uint32_t>(cursor_);
  if (cursor_ == text_.size()) {
    folded_.push_back({0, begin, begin, Role::kEndOfText});
    return;
  }
  const char32_t first = NextCodePoint(text_, cursor_);
  const CharacterTraits traits = TraitsOf(first);
  int count = 1;
  for (size_t next = cursor_; next < text_.size() && count < kMaxFoldedTogether; ++count) {
    if (TraitsOf(NextCodePoint(text_, next)).folds_apart) break;
    cursor_ = next;
  }
  const auto end = static_cast<uint32_t>(cursor_);
  if (count == 1 && (traits.folds_to_itself || (first >= 'A' && first <= 'Z'))) {
    const char32_t code = traits.folds_to_itself ? first : kAsciiWordBytes[first];
    folded_.push_back({code, begin, end, traits.role});
    return;
  }

  const std::string folded = FoldCase(text_.substr(begin, end - begin));
  bool stands_alone = false;
  for (size_t offset = 0; offset < folded.size();) {
    const char32_t code = NextCodePoint(folded, offset);
    const Role role = TraitsOf(code).role;
    // A symbol that folds to letters stays a word of its own: "Java™" must not become "javatm".
    if (traits.is_symbol && StartsWord(role) && !stands_alone) {
      stands_alone = true;
      folded_.push_back({' ', begin, end, Role::kSeparator});
    }
    folded_.push_back({code, begin, end, role});
  }
  if (stands_alone) folded_.push_back({' ', begin, end, Role::kSeparator});
}

}  // namespace nuthatch::shard
