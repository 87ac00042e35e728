#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "crawler/url/refusal.h"

namespace nuthatch {

class Config;
class RegexFilter;
class RegexNormalizer;

// The rules that depend on a URL alone: its normal form, the trap limits, and a Nutch configuration
// directory's regex-normalize.xml and regex-urlfilter.txt. What depends on the crawl (its sites, -include
// and -exclude) is in Scope. Cheap to copy; thread-safe. Each check returns nothing for a URL that passes.
class UrlRules {
 public:
  // Throws Error, naming file and line, for a faulty rule file.
  explicit UrlRules(const Config& config);

  // Rewrites an absolute URL in normal form (see NormalizeUrl), then by regex-normalize.xml.
  [[nodiscard]] std::optional<Refusal> Normalize(std::string& url) const;

  [[nodiscard]] std::optional<Refusal> Filter(std::string_view url) const;

  [[nodiscard]] std::optional<Refusal> NormalizeAndFilter(std::string& url) const;

 private:
  size_t max_length_;
  size_t max_repeats_;
  size_t max_parameters_;
  std::shared_ptr<const RegexNormalizer> normalizer_;  // Null without a rule file, as is the filter.
  std::shared_ptr<const RegexFilter> filter_;
};

}  // namespace nuthatch
