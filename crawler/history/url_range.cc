#include "crawler/history/url_range.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "crawler/url/host.h"
#include "crawler/url/url.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

// The host may be unfinished, so no slash is put after it.
std::string NormalPrefix(std::string_view prefix) {
  const size_t path = prefix.find('/', prefix.find("://") + 3);
  std::string normal = ToLowerAscii(prefix.substr(0, path));
  if (path == std::string_view::npos) return normal;
  if (NormalizeUrl(normal)) normal.pop_back();
  AppendNormalEscapes(prefix.substr(path), normal);
  return normal;
}

}  // namespace

UrlRange::UrlRange(Kind kind, std::vector<std::string> names) : kind_(kind), names_(std::move(names)) {
  std::sort(names_.begin(), names_.end());
}

UrlRange UrlRange::Url(std::string_view url) {
  std::string normal(url);
  static_cast<void>(NormalizeUrl(normal));
  return {Kind::kUrls, {std::string(url), normal}};
}

UrlRange UrlRange::Prefix(std::string_view prefix) {
  const std::string typed(prefix);
  if (typed.empty()) return {Kind::kPrefixes, {typed}};
  if (typed.find("://") < typed.find('/')) return {Kind::kPrefixes, {typed, NormalPrefix(typed)}};
  return {Kind::kPrefixes, {NormalPrefix("http://" + typed), NormalPrefix("https://" + typed)}};
}

UrlRange UrlRange::Domain(std::string_view domain) {
  std::string host;
  if (!AppendHost(domain.substr(domain.starts_with('.') ? 1 : 0), host) || host.empty() ||
      host.contains('*')) {
    throw UsageError(fmt::format("\"{}\" is not a domain such as example.org", domain));
  }
  if (host.ends_with('.')) host.pop_back();
  return {Kind::kDomain, {'.' + host}};
}

bool UrlRange::Contains(std::string_view url) const {
  return std::any_of(names_.begin(), names_.end(), [&](std::string_view name) {
    if (kind_ == Kind::kUrls) return url == name;
    if (kind_ == Kind::kPrefixes) return url.starts_with(name);
    return HostOf(url).ends_with(name) || HostOf(url) == name.substr(1);
  });
}

std::optional<std::string> UrlRange::SkipFrom(std::string_view url) const {
  if (kind_ != Kind::kDomain) {
    const auto next = std::upper_bound(names_.begin(), names_.end(), url);
    return next == names_.end() ? std::nullopt : std::optional(*next);
  }
  // Subdomains lie anywhere in the order, but the URLs of one site lie together.
  const size_t scheme_end = url.find("://");
  const size_t path = scheme_end == std::string_view::npos ? scheme_end : url.find('/', scheme_end + 3);
  if (path == std::string_view::npos) return std::string(url) + '\0';
  return std::string(url.substr(0, path)) + static_cast<char>('/' + 1);
}

bool UrlRange::Touches(size_t part, size_t parts) const {
  return kind_ != Kind::kUrls || std::any_of(names_.begin(), names_.end(), [&](std::string_view url) {
           return HashPartition(url, parts) == part;
         });
}

}  // namespace nuthatch
