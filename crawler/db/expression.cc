#include "crawler/db/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <compare>
#include <ctime>

#include "base/strings.h"
#include "crawler/db/jexl_scanner.h"
#include "crawler/url/pattern.h"
#include "segment/records/describe.h"

namespace nuthatch {
namespace {

// Null, a number (true is 1) or text.
using Operand = std::variant<std::monostate, double, std::string>;
using Formula = std::function<Operand(std::string_view, const CrawlDatum&)>;

constexpr size_t kMaxExpressionBytes = 4096;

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
  explicit ExpressionParser(std::string_view text) : in_(text, "-expr", kMaxExpressionBytes) {}

  Formula Whole() {
    Formula formula = Either();
    in_.ExpectEnd();
    return formula;
  }

 private:
  static Formula Constant(const Operand& value) {
    return [value](std::string_view, const CrawlDatum&) { return value; };
  }

  template <typename Test>
  static Formula Binary(const Formula& left, const Formula& right, const Test& test) {
    return [=](std::string_view url, const CrawlDatum& datum) -> Operand {
      return test(left(url, datum), right(url, datum)) ? 1.0 : 0.0;
    };
  }

  // Passes over an operator, spelt with signs or as a word.
  bool Take(std::string_view signs, std::string_view word = {}) { return in_.Take(signs) || in_.Take(word); }

  Formula Either() {
    Formula left = Both();
    while (Take("||", "or"))
      left = Binary(left, Both(), [](const auto& a, const auto& b) { return IsTrue(a) || IsTrue(b); });
    return left;
  }

  Formula Both() {
    Formula left = Relation();
    while (Take("&&", "and"))
      left = Binary(left, Relation(), [](const auto& a, const auto& b) { return IsTrue(a) && IsTrue(b); });
    return left;
  }

  Formula Relation() {
    Formula left = Primary();
    if (const bool wanted = Take("=~"); wanted || Take("!~")) {
      const Pattern pattern(fmt::format("\\A(?:{})\\z", in_.Quoted()), "-expr");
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
      in_.Expect(")");
      return inner;
    }
    if (in_.Rest().find_first_of("\"'") == 0) return Constant(in_.Quoted());
    if (in_.Rest().find_first_of("-0123456789") == 0) return Constant(DateOrNumber());
    const std::string name = in_.PeekName();
    if (name.empty()) in_.Fail("expected a name, a number or quoted text");
    in_.Advance(name.size());
    if (name == "null") return Constant({});
    if (name == "true" || name == "false") return Constant(name == "true" ? 1.0 : 0.0);
    return [name](std::string_view url, const CrawlDatum& datum) { return Variable(name, url, datum); };
  }

  double DateOrNumber() {
    std::tm date{};
    const std::string text(in_.Rest());
    const char* end = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%SZ", &date);
    if (end == nullptr) return in_.Number();
    in_.Advance(end - text.c_str());
    return static_cast<double>(timegm(&date)) * 1000;
  }

  JexlScanner in_;
};

}  // namespace

DatumTest CompileExpression(std::string_view text) {
  return [formula = ExpressionParser(text).Whole()](std::string_view url, const CrawlDatum& datum) {
    return IsTrue(formula(url, datum));
  };
}

}  // namespace nuthatch
