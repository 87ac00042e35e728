#include "crawler/db/expression.h"

#include <fmt/core.h>

#include <charconv>
#include <compare>
#include <ctime>

#include "base/strings.h"
#include "crawler/url/pattern.h"
#include "segment/records/describe.h"

namespace nuthatch {
namespace {

// Null, a number (true is 1) or text.
using Operand = std::variant<std::monostate, double, std::string>;
using Formula = std::function<Operand(std::string_view, const CrawlDatum&)>;

constexpr size_t kMaxExpressionBytes = 4096;  // Bounds the recursion.

std::optional<double> NumberIn(const Operand& operand) {
  if (const auto* text = std::get_if<std::string>(&operand)) return ParseDouble(*text);
  return operand.index() == 0 ? std::nullopt : std::optional(std::get<double>(operand));
}

std::string_view TextIn(const Operand& operand) {
  const auto* text = std::get_if<std::string>(&operand);
  return text != nullptr ? std::string_view(*text) : "";
}

bool IsTrue(const Operand& operand) {
  return operand.index() == 1 ? std::get<double>(operand) != 0
                              : !TextIn(operand).empty() && TextIn(operand) != "false";
}

std::partial_ordering CompareOperands(const Operand& a, const Operand& b) {
  if (a.index() == b.index()) return a <=> b;
  const std::optional<double> x = NumberIn(a);
  const std::optional<double> y = NumberIn(b);
  return x && y ? *x <=> *y : std::partial_ordering::unordered;
}

Operand Variable(const std::string& name, std::string_view url, const CrawlDatum& datum) {
  if (name == "url") return std::string(url);
  if (name == "status") return std::string(StatusName(datum.status));
  if (name == "fetchTime") return static_cast<double>(datum.fetch_time);
  if (name == "modifiedTime") return static_cast<double>(datum.modified_time);
  if (name == "retries") return static_cast<double>(datum.retries);
  if (name == "interval") return static_cast<double>(datum.fetch_interval);
  if (name == "score") return ParseDouble(JavaFloat(datum.score)).value_or(0);  // So that 0.1 equals 0.1.
  if (name == "signature") return ToHex(datum.signature);
  for (auto [key, value] : datum.metadata.Entries()) {
    std::replace(key.begin(), key.end(), '-', '_');
    if (key == name) return DescribeValue(value);
  }
  return {};
}

class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : text_(text), rest_(text) {}

  Formula Whole() {
    if (text_.size() > kMaxExpressionBytes) Fail("it is longer than 4,096 bytes");
    Formula formula = Either();
    if (!Trim(rest_).empty()) Fail("expected an operator");
    return formula;
  }

 private:
  static bool IsNamePart(char c) { return IsAsciiAlpha(c) || IsAsciiDigit(c) || c == '_' || c == '.'; }

  static Formula Constant(const Operand& value) {
    return [value](std::string_view, const CrawlDatum&) { return value; };
  }

  template <typename Test>
  static Formula Binary(const Formula& left, const Formula& right, Test test) {
    return [=](std::string_view url, const CrawlDatum& datum) -> Operand {
      return test(left(url, datum), right(url, datum)) ? 1.0 : 0.0;
    };
  }

  [[noreturn]] void Fail(std::string_view cause) const {
    throw UsageError(
        fmt::format("-expr \"{}\", at character {}: {}", text_, rest_.data() - text_.data() + 1, cause));
  }

  // Passes over an operator, spelt with signs or as a word.
  bool Take(std::string_view signs, std::string_view word = {}) {
    rest_ = Trim(rest_);
    const bool is_word = !word.empty() && rest_.starts_with(word) &&
                         (rest_.size() == word.size() || !IsNamePart(rest_[word.size()]));
    if (!is_word && !rest_.starts_with(signs)) return false;
    rest_.remove_prefix(is_word ? word.size() : signs.size());
    return true;
  }

  Formula Either() {
    Formula left = Both();
    while (Take("||", "or"))
      left = Binary(left, Both(), [](auto a, auto b) { return IsTrue(a) || IsTrue(b); });
    return left;
  }

  Formula Both() {
    Formula left = Relation();
    while (Take("&&", "and"))
      left = Binary(left, Relation(), [](auto a, auto b) { return IsTrue(a) && IsTrue(b); });
    return left;
  }

  Formula Relation() {
    Formula left = Primary();
    if (const bool wanted = Take("=~"); wanted || Take("!~")) {
      const Pattern pattern(fmt::format("\\A(?:{})\\z", Quoted()), "-expr");
      return Binary(left, Constant({}), [=](const Operand& a, const Operand&) {
        return (pattern.Search(TextIn(a)) == Pattern::Result::kMatch) == wanted;
      });
    }
    if (const bool start = Take("=^"); start || Take("=$")) {
      return Binary(left, Primary(), [start](const Operand& a, const Operand& b) {
        return start ? TextIn(a).starts_with(TextIn(b)) : TextIn(a).ends_with(TextIn(b));
      });
    }
    struct Comparison {
      std::string_view signs, word;
      bool (*holds)(std::partial_ordering);
    };
    for (const Comparison& each : {Comparison{"==", "eq", std::is_eq},
                                   {"!=", "ne", std::is_neq},
                                   {"<=", "le", std::is_lteq},
                                   {">=", "ge", std::is_gteq},
                                   {"<", "lt", std::is_lt},
                                   {">", "gt", std::is_gt}}) {
      if (!Take(each.signs, each.word)) continue;
      return Binary(left, Primary(),
                    [each](const Operand& a, const Operand& b) { return each.holds(CompareOperands(a, b)); });
    }
    return left;
  }

  Formula Primary() {
    if (Take("!", "not")) {
      return Binary(Primary(), Constant({}), [](const Operand& a, const Operand&) { return !IsTrue(a); });
    }
    if (Take("(")) {
      Formula inner = Either();
      if (!Take(")")) Fail("expected )");
      return inner;
    }
    if (rest_.starts_with('"') || rest_.starts_with('\'')) return Constant(Quoted());
    if (rest_.starts_with('-') || (!rest_.empty() && IsAsciiDigit(rest_[0]))) return Constant(DateOrNumber());
    const std::string name(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), IsNamePart));
    if (name.empty()) Fail("expected a name, a number or quoted text");
    rest_.remove_prefix(name.size());
    if (name == "null") return Constant({});
    if (name == "true" || name == "false") return Constant(name == "true" ? 1.0 : 0.0);
    return [name](std::string_view url, const CrawlDatum& datum) { return Variable(name, url, datum); };
  }

  double DateOrNumber() {
    std::tm date{};
    if (const std::string text(rest_);
        const char* end = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%SZ", &date)) {
      rest_.remove_prefix(end - text.c_str());
      return static_cast<double>(timegm(&date)) * 1000;
    }
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    if (error != std::errc()) Fail("expected a number");
    rest_.remove_prefix(end - rest_.begin());
    return number;
  }

  std::string Quoted() {
    const char quote = Take("'") ? '\'' : '"';
    if (quote == '"' && !Take("\"")) Fail("expected quoted text");
    std::string text;
    for (; !rest_.starts_with(quote); rest_.remove_prefix(1)) {
      if (rest_.size() < 2) Fail("a quote is not closed");
      if (rest_[0] == '\\' && (rest_[1] == quote || rest_[1] == '\\')) rest_.remove_prefix(1);
      text += rest_[0];
    }
    rest_.remove_prefix(1);
    return text;
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

DatumTest CompileExpression(std::string_view text) {
  return [formula = ExpressionParser(text).Whole()](std::string_view url, const CrawlDatum& datum) {
    return IsTrue(formula(url, datum));
  };
}

}  // namespace nuthatch
