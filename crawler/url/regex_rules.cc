#include "crawler/url/regex_rules.h"

#include "base/error.h"
#include "base/lines.h"
#include "base/strings.h"
#include "base/xml.h"
#include "crawler/url/host.h"
#include "crawler/url/url.h"

namespace nuthatch {

RegexFilter::RegexFilter(const std::string& path) {
  LineReader reader(path);
  std::string site;
  for (std::string_view line; reader.Next(line);) {
    line = Trim(line);
    if (line.empty() || line[0] == '#') continue;
    if (line[0] == '>' || line[0] == '<') {
      site = line[0] == '>' ? ToLowerAscii(Trim(line.substr(1))) : "";
    } else if (line[0] == '+' || line[0] == '-') {
      rules_.push_back({line[0] == '+', Pattern(line.substr(1), reader.Place()), site});
    } else {
      throw Error(reader.Place() + ": a rule must begin with + or -");
    }
  }
}

std::optional<Refusal> RegexFilter::Check(std::string_view url) const {
  for (const Rule& rule : rules_) {
    if (!rule.site.empty() && HostOf(url) != rule.site && RegisteredDomainOf(HostOf(url)) != rule.site)
      continue;
    const Pattern::Result result = rule.pattern.Search(url);
    if (result == Pattern::Result::kTooCostly) return Refusal::kPatternTooCostly;
    if (result == Pattern::Result::kMatch)
      return rule.accept ? std::nullopt : std::optional(Refusal::kFilterFile);
  }
  return Refusal::kFilterFile;
}

RegexNormalizer::RegexNormalizer(const std::string& path) {
  ForEachXmlRecord(path, "regex", [this](const XmlRecord& record) {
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
