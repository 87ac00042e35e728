#include "crawler/url/regex_rules.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/strings.h"
#include "base/xml.h"
#include "crawler/url/host.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

constexpr size_t kLeastIndexedRules = 32;  // Fewer are quicker to try than to look up.

// The automaton library has operators that a regular expression would take for plain characters.
void RejectAutomatonOperators(std::string_view expression, const std::string& place) {
  bool in_class = false;
  for (size_t i = 0; i < expression.size(); ++i) {
    const char c = expression[i];
    if (c == '\\') {
      ++i;
    } else if (c == '[' || c == ']') {
      in_class = c == '[';
    } else if (!in_class && std::string_view("&~@#<\"").contains(c)) {
      throw Error(fmt::format("{}: the automaton operator {} is not supported", place, c));
    }
  }
}

}  // namespace

RegexFilter::RegexFilter(const RuleSource& source, Pattern::Extent extent) : source_(source) {
  std::string site;
  source.ForEachLine([&](std::string_view line, uint64_t number) {
    if (line[0] == '>' || line[0] == '<') {
      site = line[0] == '>' ? source.Host(Trim(line.substr(1)), number) : "";
    } else if (line[0] == '+' || line[0] == '-') {
      if (extent == Pattern::Extent::kWhole) RejectAutomatonOperators(line, source.Place(number));
      rules_.push_back({line[0] == '+', Pattern(line.substr(1), source.Place(number), extent), site, number});
      std::vector<std::string> pieces = RequiredPieces(line.substr(1));
      pieces.push_back(site);
      index_.Add(pieces);
    } else {
      throw Error(source.Place(number) + ": a rule must begin with + or -");
    }
  });
}

std::optional<Refusal> RegexFilter::Check(std::string_view url, std::string* rule) const {
  const bool is_indexed = rules_.size() >= kLeastIndexedRules;
  const std::vector<uint32_t> candidates = is_indexed ? index_.Candidates(url) : std::vector<uint32_t>();
  for (size_t i = 0; i < (is_indexed ? candidates.size() : rules_.size()); ++i) {
    const auto& [accept, pattern, site, line] = rules_[is_indexed ? candidates[i] : i];
    if (!site.empty() && HostOf(url) != site && RegisteredDomainOf(HostOf(url)) != site) continue;
    const Pattern::Result result = pattern.Search(url);
    if (result == Pattern::Result::kNoMatch) continue;
    if (result == Pattern::Result::kMatch && accept) return std::nullopt;
    if (rule != nullptr) {
      *rule = fmt::format("{}: {}{}", source_.Place(line), accept ? '+' : '-', pattern.Expression());
    }
    return result == Pattern::Result::kMatch ? Refusal::kFilterFile : Refusal::kPatternTooCostly;
  }
  if (rule != nullptr) *rule = "no line of " + source_.Name() + " admits it";
  return Refusal::kFilterFile;
}

RegexNormalizer::RegexNormalizer(const RuleSource& source) {
  ForEachXmlRecordIn(source.Bytes(), source.Name(), "regex", [this](const XmlRecord& record) {
    const auto expression = record.fields.find("pattern");
    const auto substitution = record.fields.find("substitution");
    if (expression == record.fields.end() || substitution == record.fields.end()) {
      throw Error(record.place + ": a <regex> needs a <pattern> and a <substitution>");
    }
    const Pattern pattern(expression->second, record.place);
    rules_.push_back({pattern, pattern.CompileReplacement(substitution->second, record.place)});
  });
}

std::optional<Refusal> RegexNormalizer::Rewrite(std::string& url) const {
  for (const Rule& rule : rules_) {
    if (rule.pattern.ReplaceAll(url, rule.replacement) == Pattern::Result::kTooCostly) {
      return Refusal::kPatternTooCostly;
    }
  }
  return std::nullopt;
}

}  // namespace nuthatch
