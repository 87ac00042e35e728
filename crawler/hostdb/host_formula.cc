#include "crawler/hostdb/host_formula.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/config.h"
#include "crawler/db/jexl_scanner.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxFormulaBytes = 4096;

struct Infix {
  int level;  // Higher binds tighter.
  std::string_view signs;
  std::string_view word;
  double (*apply)(double, double);
};

bool Holds(double value) { return value != 0 && !std::isnan(value); }

constexpr int kTightestLevel = 4;
constexpr std::array<Infix, 13> kInfixes = {{
    {0, "||", "or", [](double a, double b) -> double { return Holds(a) || Holds(b) ? 1 : 0; }},
    {1, "&&", "and", [](double a, double b) -> double { return Holds(a) && Holds(b) ? 1 : 0; }},
    {2, "==", "eq", [](double a, double b) -> double { return a == b ? 1 : 0; }},
    {2, "!=", "ne", [](double a, double b) -> double { return a != b ? 1 : 0; }},
    {2, "<=", "le", [](double a, double b) -> double { return a <= b ? 1 : 0; }},
    {2, ">=", "ge", [](double a, double b) -> double { return a >= b ? 1 : 0; }},
    {2, "<", "lt", [](double a, double b) -> double { return a < b ? 1 : 0; }},
    {2, ">", "gt", [](double a, double b) -> double { return a > b ? 1 : 0; }},
    {3, "+", "", [](double a, double b) { return a + b; }},
    {3, "-", "", [](double a, double b) { return a - b; }},
    {4, "*", "", [](double a, double b) { return a * b; }},
    {4, "/", "div", [](double a, double b) { return a / b; }},
    {4, "%", "mod", [](double a, double b) { return std::fmod(a, b); }},
}};

class FormulaParser {
 public:
  FormulaParser(std::string_view text, std::string_view name, const Config& config)
      : in_(text, name, kMaxFormulaBytes), config_(config) {}

  HostFormula Whole() {
    HostFormula formula = Statement();
    in_.ExpectEnd();
    return formula;
  }

 private:
  static HostFormula Fixed(double value) {
    return [value](const HostDatum&) { return value; };
  }

  static HostFormula Choose(const HostFormula& test, const HostFormula& yes, const HostFormula& no) {
    return [=](const HostDatum& host) { return Holds(test(host)) ? yes(host) : no(host); };
  }

  HostFormula Statement() {
    if (in_.Take("if")) {
      const HostFormula test = Term();
      const HostFormula yes = Statement();
      return Choose(test, yes,
                    in_.Take("else") || in_.Rest().starts_with("return") ? Statement() : Fixed(NAN));
    }
    const bool braced = in_.Take("{");
    if (!braced) in_.Take("return");
    HostFormula formula = braced ? Statement() : Conditional();
    if (braced) in_.Expect("}");
    in_.Take(";");
    return formula;
  }

  HostFormula Conditional() {
    HostFormula test = Operation(0);
    if (!in_.Take("?")) return test;
    const HostFormula yes = Conditional();
    in_.Expect(":");
    return Choose(test, yes, Conditional());
  }

  HostFormula Operation(int level) {
    if (level > kTightestLevel) return Term();
    for (HostFormula left = Operation(level + 1);;) {
      const auto* infix = std::find_if(kInfixes.begin(), kInfixes.end(), [&](const Infix& each) {
        return each.level == level && (in_.Take(each.signs) || in_.Take(each.word));
      });
      if (infix == kInfixes.end()) return left;
      left = [a = std::move(left), b = Operation(level + 1), infix](const HostDatum& host) {
        return infix->apply(a(host), b(host));
      };
    }
  }

  HostFormula Term() {
    if (in_.Take("!") || in_.Take("not")) return Choose(Term(), Fixed(0), Fixed(1));
    if (in_.Take("-")) return [inner = Term()](const HostDatum& host) { return -inner(host); };
    if (in_.Take("(")) {
      HostFormula inner = Conditional();
      in_.Expect(")");
      return inner;
    }
    if (in_.Rest().find_first_of("0123456789") == 0) return Fixed(in_.Number());
    const std::string name = in_.PeekName();
    if (name.starts_with("conf.get")) return Setting(name.size());
    if (name == "true" || name == "false") {
      in_.Expect(name);
      return Fixed(name == "true" ? 1 : 0);
    }
    if (!HostDatum().Variable(name) && !name.contains('.')) {
      in_.Fail("expected a number, or one of a host's such as fetched or avg._rs_");
    }
    in_.Expect(name);
    return [name](const HostDatum& host) { return host.Variable(name).value_or(NAN); };
  }

  // conf.getInt("name", fallback), and its kin.
  HostFormula Setting(size_t name_size) {
    in_.Advance(name_size);
    in_.Expect("(");
    const std::string property = in_.Quoted();
    in_.Expect(",");
    const HostFormula fallback = Conditional();
    in_.Expect(")");
    return config_.Has(property) ? Fixed(config_.Double(property, 0)) : fallback;
  }

  JexlScanner in_;
  const Config& config_;
};

}  // namespace

HostFormula CompileHostFormula(std::string_view text, std::string_view name, const Config& config) {
  return FormulaParser(text, name, config).Whole();
}

}  // namespace nuthatch
