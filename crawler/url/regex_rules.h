#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crawler/url/pattern.h"
#include "crawler/url/refusal.h"

// Nutch's two files of regular expressions. The constructors throw Error, naming file and line.

namespace nuthatch {

// regex-urlfilter.txt: the first `+` or `-` rule that matches decides, and no match refuses. Rules between a
// line ">HOST" and a line "<" apply to that host or domain only.
class RegexFilter {
 public:
  explicit RegexFilter(const std::string& path);

  std::optional<Refusal> Check(std::string_view url) const;

 private:
  struct Rule {
    bool accept;
    Pattern pattern;
    std::string site;
  };

  std::vector<Rule> rules_;
};

// regex-normalize.xml: each substitution in turn.
class RegexNormalizer {
 public:
  explicit RegexNormalizer(const std::string& path);

  std::optional<Refusal> Rewrite(std::string& url) const;

 private:
  struct Rule {
    Pattern pattern;
    std::string replacement;
  };

  std::vector<Rule> rules_;
};

}  // namespace nuthatch
