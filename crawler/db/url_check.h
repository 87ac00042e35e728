#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crawler/url/url_rules.h"

namespace nuthatch {

// UrlRules as a step's flags for normalising and filtering leave them. Not thread-safe: each task has a copy.
class UrlCheck {
 public:
  UrlCheck(const Config& config, bool normalize, bool filter)
      : rules_(config), normalize_(normalize), filter_(filter) {}

  // Returns false if the URL is refused. Otherwise it may point `url` at a rewritten form, which lasts until
  // the next call.
  bool Passes(std::string_view& url) { return !Apply(url); }

  std::optional<Refusal> Apply(std::string_view& url) {
    if (normalize_) {
      if (const auto refusal = rules_.Normalize(rewritten_.assign(url))) return refusal;
      url = rewritten_;
    }
    return filter_ ? rules_.Filter(url) : std::nullopt;
  }

 private:
  UrlRules rules_;
  bool normalize_;
  bool filter_;
  std::string rewritten_;
};

}  // namespace nuthatch
