#include "crawler/parse/facts/written_dates.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/strings.h"
#include "base/utf8.h"

namespace nuthatch {
namespace {

// In English, German, French, Spanish, Portuguese, Italian, Dutch and Russian.
constexpr std::string_view kMonthNames[] = {
    " jan january januar jänner janvier enero janeiro gennaio januari января ",
    " feb february februar février febrero fevereiro febbraio februari февраля ",
    " mar march märz mars marzo março maart марта ",
    " apr april avril abril aprile апреля ",
    " may mai mayo maio maggio mei мая ",
    " jun june juni juin junio junho giugno июня ",
    " jul july juli juillet julio julho luglio июля ",
    " aug august août agosto augustus августа ",
    " sep sept september septembre septiembre setembro settembre сентября ",
    " oct okt october oktober octobre octubre outubro ottobre октября ",
    " nov november novembre noviembre novembro ноября ",
    " dec dez december dezember décembre diciembre dezembro dicembre декабря "};

// A number, a word, or one other character.
struct DateToken {
  TextRange place;
  std::string_view text;
  int number = -1;
  int digits = 0;

  bool IsYear() const { return digits == 4; }
  bool IsSmall() const { return digits == 1 || digits == 2; }
  bool IsOneOf(std::initializer_list<std::string_view> choices) const {
    return std::any_of(choices.begin(), choices.end(), [&](auto one) { return EqualsIgnoreCase(text, one); });
  }
};

// 10 for 十, and -1 for what is no digit.
int DigitValueOf(char32_t code) {
  if (code < 0x80) return IsAsciiDigit(static_cast<char>(code)) ? static_cast<int>(code - '0') : -1;
  if (code >= U'０' && code <= U'９') return static_cast<int>(code - U'０');
  if (code == U'零' || code == U'○') return 0;
  return static_cast<int>(std::u32string_view(U"〇一二三四五六七八九十").find(code));
}

bool IsEuropeanLetter(char32_t code) {
  return code < 0x80 ? IsAsciiAlpha(static_cast<char>(code)) : code >= 0xC0 && code < 0x530;
}

void AddDigit(int digit, bool after_ten, DateToken& token) {
  const int number = std::max(token.number, 0) % 100'000;
  token.number = digit == 10 ? std::max(number, 1) * 10 : after_ten ? number + digit : number * 10 + digit;
  token.digits = digit == 10 || after_ten ? 2 : token.digits + 1;
}

std::vector<DateToken> DateTokensOf(std::string_view text) {
  std::vector<DateToken> tokens;
  bool in_word = false;
  int last_digit = -1;
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    const char32_t code = NextCodePoint(text, at);
    const int digit = DigitValueOf(code);
    const bool letter = IsEuropeanLetter(code);
    if (code != ' ' && code != 0xA0 && code != 0x3000) {
      if (!(letter && in_word) && !(digit >= 0 && last_digit >= 0)) tokens.push_back({{begin, at}});
      DateToken& token = tokens.back();
      token.place.end = at;
      token.text = text.substr(token.place.begin, token.place.size());
      if (digit >= 0) AddDigit(digit, last_digit == 10, token);
    }
    in_word = letter;
    last_digit = digit;
  }
  return tokens;
}

int MonthNamed(const DateToken& token) {
  if (token.text.size() < 3 || token.number >= 0) return 0;
  const std::string word = ToLowerAscii(token.text).insert(0, 1, ' ').append(" ");
  for (int month = 1; month <= 12; ++month) {
    if (kMonthNames[month - 1].contains(word)) return month;
  }
  return 0;
}

// Reads a date backwards or forwards from its year.
class DateMatcher {
 public:
  DateMatcher(const std::vector<DateToken>& tokens, int year_index) : tokens_(tokens), year_(year_index) {}

  std::optional<WrittenDate> Match() const {
    if (At(1).IsOneOf({"年", "년"})) return MatchEastAsian();
    if (!At(0).IsYear()) return std::nullopt;
    if (AreNumbersJoined(0)) return Date(0, 4, At(0).number, At(2).number, At(4).number);
    if (!AreNumbersJoined(-4)) return MatchNamedMonth();
    const int first = At(-4).number;
    const int second = At(-2).number;
    if (At(-1).text == "." || first > 12 || first == second) return Date(-4, 0, At(0).number, second, first);
    return second > 12 ? Date(-4, 0, At(0).number, first, second) : std::nullopt;
  }

 private:
  const DateToken& At(int offset) const {
    static constexpr DateToken kNone;
    return year_ + offset >= 0 && year_ + offset < std::ssize(tokens_) ? tokens_[year_ + offset] : kNone;
  }

  // Three numbers with one kind of sign between them, and no fourth as a version would have.
  bool AreNumbersJoined(int first) const {
    const DateToken& sign = At(first + 1);
    if (!sign.IsOneOf({"-", "/", "."}) || At(first + 3).text != sign.text) return false;
    if (At(first - 1).text == sign.text && At(first - 2).digits > 0) return false;
    if (At(first + 5).text == sign.text && At(first + 6).digits > 0) return false;
    return At(first + 2).IsSmall() && At(first == 0 ? 4 : first).IsSmall();
  }

  std::optional<WrittenDate> MatchEastAsian() const {
    if (!At(2).IsSmall() || !At(3).IsOneOf({"月", "월"}) || !At(4).IsSmall()) return std::nullopt;
    const std::string era = std::string(At(-2).text).append(At(-1).text);
    const int epoch = era == "民國" || era == "民国" ? 1911 : era == "平成" ? 1988 : era == "令和" ? 2018 : 0;
    if (epoch == 0 && !At(0).IsYear()) return std::nullopt;
    return Date(epoch == 0 ? 0 : -2, At(5).IsOneOf({"日", "号", "號", "일"}) ? 5 : 4, epoch + At(0).number,
                At(2).number, At(4).number);
  }

  // The place of the number or name before `offset`.
  int Before(int offset) const {
    for (int skipped = 0; skipped < 2; ++skipped) {
      if (At(offset - 1).IsOneOf({",", ".", "-", "de", "of", "st", "nd", "rd", "th", "er"})) --offset;
    }
    return offset - 1;
  }

  std::optional<WrittenDate> MatchNamedMonth() const {
    const int second = Before(0);
    const int first = Before(second);
    const bool day_first = At(first).IsSmall();
    const DateToken& day = At(day_first ? first : second);
    if (!day.IsSmall()) return std::nullopt;
    return Date(first, 0, At(0).number, MonthNamed(At(day_first ? second : first)), day.number);
  }

  std::optional<WrittenDate> Date(int first, int last, int year, int month, int day) const {
    const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
    if (!date.ok()) return std::nullopt;
    return WrittenDate{{At(first).place.begin, At(last).place.end},
                       std::chrono::sys_days(date).time_since_epoch().count() * kSecondsPerDay * 1000};
  }

  const std::vector<DateToken>& tokens_;
  int year_;
};

bool MayHoldYear(std::string_view text) {
  int digits = 0;
  for (const char c : text) {
    if ((digits = IsAsciiDigit(c) ? digits + 1 : 0) == 4) return true;
  }
  return text.contains("年");
}

}  // namespace

std::vector<WrittenDate> FindWrittenDates(std::string_view text) {
  std::vector<WrittenDate> dates;
  for (const std::string_view line : Split(text, '\n')) {
    if (!MayHoldYear(line)) continue;
    const size_t start = line.data() - text.data();
    const std::vector<DateToken> tokens = DateTokensOf(line);
    for (int i = 0; i < std::ssize(tokens); ++i) {
      if (tokens[i].digits == 0 || tokens[i].digits > 4) continue;
      if (const std::optional<WrittenDate> date = DateMatcher(tokens, i).Match()) {
        dates.push_back({{start + date->place.begin, start + date->place.end}, date->millis});
      }
    }
  }
  return dates;
}

}  // namespace nuthatch
