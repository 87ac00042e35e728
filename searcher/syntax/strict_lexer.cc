#include <fmt/core.h>

#include "searcher/syntax/lexeme.h"

namespace nuthatch::searcher {
namespace {

class StrictLexer {
 public:
  explicit StrictLexer(std::string_view query) : query_(query) {}

  std::vector<Lexeme> Run() && {
    while ((offset_ += SpaceLength(Rest())) < query_.size()) ReadOne();
    lexemes_.push_back({LexemeKind::kEnd, offset_});
    return std::move(lexemes_);
  }

 private:
  [[nodiscard]] std::string_view Rest() const { return query_.substr(offset_); }

  void Emit(LexemeKind kind, size_t length, std::string text = {}) {
    lexemes_.push_back({kind, offset_, std::move(text)});
    offset_ += length;
  }

  void ReadOne() {
    switch (const char first = query_[offset_]) {
      case '(':
        return Emit(LexemeKind::kOpen, 1);
      case ')':
        return Emit(LexemeKind::kClose, 1);
      case '+':
      case '-':
      case '!':
        if (SpaceLength(Rest().substr(1)) > 0) return Emit(LexemeKind::kWord, 1, {first});
        return Emit(first == '+' ? LexemeKind::kPlus : LexemeKind::kNot, 1);
      case '"':
        return ReadQuoted();
      case '[':
      case '{':
        return ReadBracketed();
      case '^':
        return ReadBoost();
      case '~': {
        std::string_view amount = TermAt(offset_ + 1);
        amount = amount.substr(0, std::min(FindUnescaped(amount, "*", 0), FindUnescaped(amount, "?", 0)));
        return Emit(LexemeKind::kTilde, 1 + amount.size(), std::string(amount));
      }
      case '/':
        ThrowSyntaxError(query_, offset_, "regular expressions are not supported; write \\/ for a slash");
      case ':':
      case ']':
      case '}':
        ThrowSyntaxError(query_, offset_,
                         fmt::format("unexpected '{0}'; write \\{0} for the character", first));
      default:
        return ReadTerm();
    }
  }

  void ReadQuoted() {
    const size_t close = FindUnescaped(Rest(), "\"", 1);
    if (close == std::string_view::npos) ThrowSyntaxError(query_, offset_, "this quote is never closed");
    Emit(LexemeKind::kQuoted, close + 1, Unescape(Rest().substr(1, close - 1)));
  }

  void ReadBracketed() {
    const size_t begin = offset_;
    std::optional<RangeQuery> range = ReadRange(query_, offset_);
    if (!range) ThrowSyntaxError(query_, offset_, "a range is written [low TO high]");
    lexemes_.push_back({LexemeKind::kRange, begin, {}, std::move(*range)});
  }

  void ReadBoost() {
    const size_t start = 1 + SpaceLength(Rest().substr(1));
    const size_t length = NumberLength(Rest().substr(start));
    if (length == 0) ThrowSyntaxError(query_, offset_ + start, "a number must follow '^'");
    Emit(LexemeKind::kBoost, start + length, std::string(Rest().substr(start, length)));
  }

  void ReadTerm() {
    const std::string_view term = TermAt(offset_);
    if (const LexemeKind kind = OperatorKind(term); kind != LexemeKind::kWord) return Emit(kind, term.size());

    const bool wild = HasWildcard(term);
    const size_t colon = term.size() + SpaceLength(Rest().substr(term.size()));
    if (Rest().substr(colon).starts_with(':') && (!wild || term == "*")) {
      return Emit(LexemeKind::kField, colon + 1, Unescape(term));
    }
    if (!wild) return Emit(LexemeKind::kWord, term.size(), Unescape(term));
    if (term == "*" && !lexemes_.empty() && lexemes_.back().kind == LexemeKind::kField &&
        lexemes_.back().text == "*") {
      return Emit(LexemeKind::kEverything, 1);
    }
    if (term[0] == '*' || term[0] == '?')
      ThrowSyntaxError(query_, offset_, "a term cannot begin with a wildcard");
    Emit(LexemeKind::kWildcard, term.size(), std::string(term));
  }

  [[nodiscard]] std::string_view TermAt(size_t begin) const {
    constexpr std::string_view kEnders = "!():^[]\"{}~/";
    size_t end = begin;
    while (end < query_.size() && !kEnders.contains(query_[end]) && SpaceLength(query_.substr(end)) == 0) {
      if (query_[end] == '\\') CheckEscape(end++);
      ++end;
    }
    return query_.substr(begin, end - begin);
  }

  void CheckEscape(size_t backslash) const {
    const std::string_view escape = query_.substr(backslash + 1, 5);
    if (escape.empty()) ThrowSyntaxError(query_, backslash, "a character must follow '\\'");
    if (escape[0] == 'u' && (escape.size() < 5 || escape.find_first_not_of("0123456789abcdefABCDEF", 1) !=
                                                      std::string_view::npos)) {
      ThrowSyntaxError(query_, backslash, "four hexadecimal digits must follow '\\u'");
    }
  }

  std::string_view query_;
  size_t offset_ = 0;
  std::vector<Lexeme> lexemes_;
};

}  // namespace

std::vector<Lexeme> LexStrictly(std::string_view query) { return StrictLexer(query).Run(); }

}  // namespace nuthatch::searcher
