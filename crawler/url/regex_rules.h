#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crawler/url/pattern.h"
#include "crawler/url/rule_index.h"
#include "crawler/url/rule_source.h"
#include "crawler/url/url_plugin.h"

// Nutch's files of regular expressions.

namespace nuthatch {

// regex-urlfilter.txt: the first `+` or `-` rule that matches decides, and no match refuses. Rules between a
// line ">HOST" and a line "<" apply to that host or domain only.
class RegexFilter final : public UrlFilter {
 public:
  // With kWhole, reads automaton-urlfilter.txt.
  explicit RegexFilter(const RuleSource& source, Pattern::Extent extent = Pattern::Extent::kPart);

  std::optional<Refusal> Check(std::string_view url, std::string* rule) const override;

 private:
  struct Rule {
    bool accept;
    Pattern pattern;
    std::string site;
    uint64_t line;
  };

  RuleSource source_;
  std::vector<Rule> rules_;
  RuleIndex index_;
};

// regex-normalize.xml: each substitution in turn.
class RegexNormalizer final : public UrlNormalizer {
 public:
  explicit RegexNormalizer(const RuleSource& source);

  std::optional<Refusal> Rewrite(std::string& url) const override;

 private:
  struct Rule {
    Pattern pattern;
    std::string replacement;
  };

  std::vector<Rule> rules_;
};

}  // namespace nuthatch
