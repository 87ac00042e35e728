// Takes a character as syntax only where the grammar allows it and a person could have meant it so. All else
// stays in the words, which is how `std::vector`, `f(x)`, `--help` and URLs reach the analyzer whole.

#include <algorithm>

#include "searcher/syntax/lexeme.h"

namespace nuthatch::searcher {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool EndsOperand(LexemeKind kind) {
  using enum LexemeKind;
  return kind == kWord || kind == kWildcard || kind == kQuoted || kind == kRange || kind == kEverything ||
         kind == kClose || kind == kBoost || kind == kTilde;
}

// Lucene's white space, and the no-break and thin spaces that pasted text has.
size_t GapLength(std::string_view text) {
  for (size_t length = 0;;) {
    length += SpaceLength(text.substr(length));
    const size_t before = length;
    for (const std::string_view space : {"\u00A0", "\u2009", "\u202F"}) {
      if (text.substr(length).starts_with(space)) length += space.size();
    }
    if (length == before) return length;
  }
}

bool IsConjunction(LexemeKind kind) { return kind == LexemeKind::kAnd || kind == LexemeKind::kOr; }

// The length of the ~2 and ^1.5 that end `text`, in either order. Numbers too long to be meant are text.
size_t SuffixLength(std::string_view text) {
  constexpr size_t kMaxNumberLength = 6;
  size_t begin = text.size();
  for (char seen = 0;;) {
    const size_t sign = text.substr(0, begin).find_last_of("~^");
    if (sign == kNowhere || text[sign] == seen || (sign > 0 && text[sign - 1] == '\\')) break;
    const std::string_view number = text.substr(sign + 1, begin - sign - 1);
    if (NumberLength(number) != number.size() || number.size() > kMaxNumberLength) break;
    if (number.empty() && text[sign] == '^') break;
    begin = sign;
    if (seen != 0) break;
    seen = text[sign];
  }
  return text.size() - begin;
}

class LenientLexer {
 public:
  LenientLexer(std::string_view query, const FieldResolver& resolve_field)
      : query_(query), resolve_field_(resolve_field) {}

  std::vector<Lexeme> Run() && {
    while ((offset_ += GapLength(Rest())) < query_.size()) ReadOne();
    while (depth_ > 0) CloseGroup();
    FinishOperand();
    Emit(LexemeKind::kEnd);
    return std::move(lexemes_);
  }

 private:
  [[nodiscard]] std::string_view Rest() const { return query_.substr(offset_); }
  [[nodiscard]] LexemeKind Last() const {
    return lexemes_.empty() ? LexemeKind::kOpen : lexemes_.back().kind;
  }
  [[nodiscard]] bool MayModify() const {
    return EndsOperand(Last()) || IsConjunction(Last()) || Last() == LexemeKind::kOpen;
  }

  void Emit(LexemeKind kind, std::string text = {}) { lexemes_.push_back({kind, offset_, std::move(text)}); }

  void ReadOne() {
    if (Rest().starts_with('(')) {
      Emit(LexemeKind::kOpen);
      ++depth_;
      ++offset_;
    } else if (Rest().starts_with(')')) {
      ++offset_;
      if (depth_ == 0) return;
      CloseGroup();
      ReadSuffixes(/*allow_tilde=*/false);
    } else if (!ReadModifier() && !ReadQuoted() && !ReadBracketed() && !ReadField()) {
      ReadWord();
    }
  }

  void CloseGroup() {
    FinishOperand();
    Emit(LexemeKind::kClose);
    --depth_;
  }

  // Where an operand is still owed, the operator before it was a word after all, or an empty word will do.
  void FinishOperand() {
    if (EndsOperand(Last())) return;
    if (IsConjunction(Last()) || Last() == LexemeKind::kNot) {
      lexemes_.back().kind = LexemeKind::kWord;
    } else {
      Emit(LexemeKind::kWord);
    }
  }

  bool ReadModifier() {
    const std::string_view rest = Rest();
    if (rest.size() < 2 || (rest[0] != '+' && rest[0] != '-' && rest[0] != '!') || !MayModify()) return false;
    const bool stands_apart = offset_ == 0 || query_[offset_ - 1] != ')';
    if (!stands_apart || GapLength(rest.substr(1)) > 0 ||
        std::string_view("+-!=>/").find(rest[1]) != kNowhere)
      return false;
    Emit(rest[0] == '+' ? LexemeKind::kPlus : LexemeKind::kNot);
    ++offset_;
    return true;
  }

  bool ReadQuoted() {
    constexpr std::pair<std::string_view, std::string_view> kQuotes[] = {{"\"", "\""}, {"“", "”"}};
    for (const auto& [opener, closer] : kQuotes) {
      if (!Rest().starts_with(opener)) continue;
      const size_t close = FindUnescaped(Rest(), closer, opener.size());
      if (close == kNowhere) return false;
      Emit(LexemeKind::kQuoted, Unescape(Rest().substr(opener.size(), close - opener.size())));
      offset_ += close + closer.size();
      ReadSuffixes(/*allow_tilde=*/true);
      return true;
    }
    return false;
  }

  bool ReadBracketed() {
    if (!Rest().starts_with('[') && !Rest().starts_with('{')) return false;
    size_t end = offset_;
    std::optional<RangeQuery> range = ReadRange(query_, end);
    if (!range) return false;
    lexemes_.push_back({LexemeKind::kRange, offset_, {}, std::move(*range)});
    offset_ = end;
    ReadSuffixes(/*allow_tilde=*/false);
    return true;
  }

  bool ReadField() {
    const size_t colon = NextWord().find(':');
    if (Last() == LexemeKind::kField || colon == kNowhere) return false;
    const std::string_view value = Rest().substr(colon + 1);
    if (value.empty() || value[0] == ':' || value[0] == ')' || GapLength(value) > 0) return false;
    std::optional<std::string> field = resolve_field_(Rest().substr(0, colon));
    if (!field) return false;
    Emit(LexemeKind::kField, std::move(*field));
    offset_ += colon + 1;
    return true;
  }

  void ReadWord() {
    CheckWordCount(++word_count_ / 2);  // Early, as each word may cost a search for a closing quote.
    const std::string_view whole = NextWord();
    const LexemeKind kind = OperatorKind(whole);
    if ((IsConjunction(kind) && EndsOperand(Last())) || (kind == LexemeKind::kNot && MayModify())) {
      Emit(kind, std::string(whole));
      offset_ += whole.size();
      return;
    }
    const size_t suffix_length = SuffixLength(whole.substr(1));
    const std::string_view word = whole.substr(0, whole.size() - suffix_length);
    // A question mark at the end asks a question.
    const std::string_view pattern = word.substr(0, word.find_last_not_of('?') + 1);
    if (word == "*:*" || query_ == "*") {
      Emit(LexemeKind::kEverything);
    } else if (HasWildcard(pattern)) {
      Emit(LexemeKind::kWildcard, std::string(pattern));
    } else {
      // Backslashes stay: they separate words in C:\temp, and whatever else they escape does so anyway.
      Emit(LexemeKind::kWord, Last() == LexemeKind::kField ? Unescape(word) : std::string(word));
    }
    offset_ += word.size();
    if (suffix_length > 0) ReadSuffixes(/*allow_tilde=*/true);
  }

  void ReadSuffixes(bool allow_tilde) {
    if (!Rest().starts_with('~') && !Rest().starts_with('^')) return;
    std::string_view suffixes = NextWord();
    if (SuffixLength(suffixes) != suffixes.size()) return;
    offset_ += suffixes.size();
    while (!suffixes.empty()) {
      const std::string_view number = suffixes.substr(1, NumberLength(suffixes.substr(1)));
      if (suffixes[0] == '^') Emit(LexemeKind::kBoost, std::string(number));
      if (suffixes[0] == '~' && allow_tilde) Emit(LexemeKind::kTilde, std::string(number));
      suffixes.remove_prefix(1 + number.size());
    }
  }

  // Up to white space, a quote, or a parenthesis that the word did not open. Never empty.
  [[nodiscard]] std::string_view NextWord() const {
    const std::string_view rest = Rest();
    size_t end = 0;
    for (int open = 0; end < rest.size(); end += rest[end] == '\\' ? 2 : 1) {
      if (rest[end] == '(') ++open;
      if (end == 0) continue;
      if (rest[end] == '"' || GapLength(rest.substr(end)) > 0 || (rest[end] == ')' && open-- == 0)) break;
    }
    return rest.substr(0, end);
  }

  std::string_view query_;
  const FieldResolver& resolve_field_;
  size_t offset_ = 0;
  size_t word_count_ = 0;  // Operators too.
  int depth_ = 0;
  std::vector<Lexeme> lexemes_;
};

}  // namespace

std::vector<Lexeme> LexLeniently(std::string_view query, const FieldResolver& resolve_field) {
  return LenientLexer(query, resolve_field).Run();
}

}  // namespace nuthatch::searcher
