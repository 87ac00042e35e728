#include "crawler/url/url_rules.h"

#include <algorithm>
#include <vector>

#include "base/config.h"
#include "base/strings.h"
#include "crawler/url/regex_rules.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

// A relative link on a page that is served under any path makes /a/b/a/b/a/b/ and so on without end.
bool RepeatsSegment(std::string_view path, size_t max_repeats) {
  std::vector<std::string_view> segments;
  for (size_t start = 1; start < path.size(); start += segments.back().size() + 1) {
    segments.push_back(path.substr(start, path.find('/', start) - start));
  }
  std::sort(segments.begin(), segments.end());
  for (size_t i = max_repeats; i < segments.size(); ++i) {
    if (segments[i] == segments[i - max_repeats]) return true;
  }
  return false;
}

size_t CountOf(char c, std::string_view text) { return std::count(text.begin(), text.end(), c); }

}  // namespace

UrlRules::UrlRules(const Config& config)
    : max_length_(config.Int("db.max.outlink.length", 4096, 1)),
      max_repeats_(config.Int("urlfilter.max.repeats", 4, 1)),
      max_parameters_(config.Int("urlfilter.max.parameters", 30, 0)) {
  if (const auto path = config.FindFile("urlnormalizer.regex.file", "regex-normalize.xml")) {
    normalizer_ = std::make_shared<RegexNormalizer>(*path);
  }
  if (const auto path = config.FindFile("urlfilter.regex.file", "regex-urlfilter.txt")) {
    filter_ = std::make_shared<RegexFilter>(*path);
  }
}

std::optional<Refusal> UrlRules::Normalize(std::string& url) const {
  if (!NormalizeUrl(url)) return HasHttpScheme(Trim(url)) ? Refusal::kMalformed : Refusal::kNotHttp;
  if (normalizer_ == nullptr) return std::nullopt;
  if (url.size() > max_length_) return Refusal::kTooLong;
  if (const auto refusal = normalizer_->Rewrite(url)) return refusal;
  // Everything downstream relies on normal form, whatever a substitution made.
  return NormalizeUrl(url) ? std::nullopt : std::optional(Refusal::kMalformed);
}

std::optional<Refusal> UrlRules::Filter(std::string_view url) const {
  if (url.size() > max_length_) return Refusal::kTooLong;
  const size_t query = url.find('?');
  if (query != std::string_view::npos && CountOf('&', url.substr(query)) >= max_parameters_) {
    return Refusal::kTooManyParameters;
  }
  constexpr size_t kSlashesAfterScheme = 2;
  if (CountOf('/', url) > kSlashesAfterScheme + max_repeats_ && RepeatsSegment(PathOf(url), max_repeats_)) {
    return Refusal::kRepeatingPath;
  }
  return filter_ == nullptr ? std::nullopt : filter_->Check(url);
}

std::optional<Refusal> UrlRules::NormalizeAndFilter(std::string& url) const {
  const std::optional<Refusal> refusal = Normalize(url);
  return refusal ? refusal : Filter(url);
}

}  // namespace nuthatch
