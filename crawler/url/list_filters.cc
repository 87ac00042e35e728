#include "crawler/url/list_filters.h"

#include <fmt/core.h>

#include <algorithm>

#include "crawler/url/host.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

Refusal RefuseUnlisted(const std::string& list, std::string* rule) {
  if (rule != nullptr) *rule = "no line of " + list + " admits it";
  return Refusal::kFilterFile;
}

Refusal RefuseListed(const RuleSource& source, const ListedNames::value_type& entry, std::string* rule) {
  if (rule != nullptr) *rule = fmt::format("{}: {}", source.Place(entry.second), entry.first);
  return Refusal::kFilterFile;
}

}  // namespace

DomainFilter::DomainFilter(const RuleSource& source, Listed listed) : source_(source), listed_(listed) {
  source.ForEachLine([&](std::string_view line, uint64_t number) {
    line = Trim(line.substr(0, line.find('#')));
    if (line.starts_with("*.")) line.remove_prefix(1);
    if (line.starts_with('.')) line.remove_prefix(1);
    names_.emplace(source.Host(line, number), number);
  });
}

std::optional<Refusal> DomainFilter::Check(std::string_view url, std::string* rule) const {
  if (names_.empty()) return std::nullopt;
  const std::string_view host = HostOf(url);
  auto found = names_.find(host);
  if (found == names_.end() && !IsAddressLiteral(host)) {
    for (std::string_view name = RegisteredDomainOf(host); !name.empty() && found == names_.end();
         name = ParentDomain(name)) {
      found = names_.find(name);
    }
  }
  if ((found != names_.end()) == (listed_ == Listed::kAllowed)) return std::nullopt;
  return found == names_.end() ? RefuseUnlisted(source_.Name(), rule) : RefuseListed(source_, *found, rule);
}

PrefixFilter::PrefixFilter(const RuleSource& source) : name_(source.Name()) {
  std::vector<std::string> all;
  source.ForEachLine([&all](std::string_view line, uint64_t) {
    all.emplace_back(line);
    // URLs come in normal form, so a prefix that has a path is also taken in that form.
    std::string normal(line);
    if (!PathAndQueryOf(line).empty() && !line.ends_with('?') && !line.ends_with('.') &&
        NormalizeUrl(normal)) {
      all.push_back(std::move(normal));
    }
  });
  std::sort(all.begin(), all.end());
  for (std::string& prefix : all) {
    if (prefixes_.empty() || !prefix.starts_with(prefixes_.back())) prefixes_.push_back(std::move(prefix));
  }
}

std::optional<Refusal> PrefixFilter::Check(std::string_view url, std::string* rule) const {
  const auto after = std::upper_bound(prefixes_.begin(), prefixes_.end(), url);
  if (after != prefixes_.begin() && url.starts_with(after[-1])) return std::nullopt;
  return RefuseUnlisted(name_, rule);
}

SuffixFilter::SuffixFilter(const RuleSource& source) : source_(source) {
  std::vector<std::pair<std::string, uint64_t>> listed;
  source.ForEachLine([&](std::string_view line, uint64_t number) {
    if (line[0] != '+' && line[0] != '-') {
      listed.emplace_back(line, number);
      return;
    }
    denies_listed_ = line[0] == '+';
    ignores_case_ |= line.contains('I');
    path_only_ |= line.contains('P');
  });
  for (const auto& [suffix, number] : listed) {
    suffixes_.emplace(ignores_case_ ? ToLowerAscii(suffix) : suffix, number);
    lengths_.insert(suffix.size());
  }
}

std::optional<Refusal> SuffixFilter::Check(std::string_view url, std::string* rule) const {
  const std::string_view text = path_only_ ? PathOf(url) : url;
  for (const size_t length : lengths_) {
    if (length > text.size()) break;
    const std::string_view end = text.substr(text.size() - length);
    const auto found = ignores_case_ ? suffixes_.find(ToLowerAscii(end)) : suffixes_.find(end);
    if (found == suffixes_.end()) continue;
    return denies_listed_ ? std::optional(RefuseListed(source_, *found, rule)) : std::nullopt;
  }
  return denies_listed_ ? std::nullopt : std::optional(RefuseUnlisted(source_.Name(), rule));
}

}  // namespace nuthatch
