#include "crawler/url/scope.h"

#include <algorithm>

#include "base/config.h"
#include "base/strings.h"
#include "crawler/url/host.h"
#include "crawler/url/url.h"
#include "crawler/url/wildcard.h"

namespace nuthatch {
namespace {

constexpr std::string_view kWww = "www.";

std::string_view WithoutWww(std::string_view host) {
  return host.starts_with(kWww) ? host.substr(kWww.size()) : host;
}

// The same site's other name.
std::string ToggleWww(std::string_view host) {
  return host.starts_with(kWww) ? std::string(WithoutWww(host)) : std::string(kWww).append(host);
}

// A last segment with a dot is taken for a file, and one without for a directory.
std::string PrefixOfSeed(std::string_view url) {
  const std::string_view path = PathOf(url);
  const size_t slash = path.rfind('/');
  const bool names_directory = !path.ends_with('/') && path.find('.', slash) == std::string_view::npos;
  return std::string(WithoutWww(HostOf(url))).append(path.substr(0, names_directory ? path.size() : slash)) +
         '/';
}

std::vector<std::string> ReadGlobs(std::string list) {
  std::replace_if(list.begin(), list.end(), IsAsciiSpace, ' ');
  std::vector<std::string> globs;
  for (const std::string_view glob : Split(list, ' ')) AppendNormalEscapes(glob, globs.emplace_back());
  return globs;
}

// A glob covers the whole URL, or all of it after the scheme, or its path and query.
const std::string* MatchingGlob(const std::vector<std::string>& globs, std::string_view url) {
  const auto found = std::find_if(globs.begin(), globs.end(), [url](const std::string& glob) {
    std::string_view text = url;
    if (glob[0] == '/') {
      text = PathAndQueryOf(url);
    } else if (glob[0] != '*' && !glob.contains("://")) {
      text = url.substr(url.find("://") + 3);
    }
    return MatchesWildcards(glob, text, WildcardExtent::kWholeText);
  });
  return found == globs.end() ? nullptr : &*found;
}

}  // namespace

Scope Scope::ForNewCrawl(const Config& config) {
  Scope scope;
  scope.mode_ = config.HasDirectory() ? Mode::kWeb : Mode::kHost;
  scope.Apply(config);
  return scope;
}

void Scope::Apply(const Config& config) {
  const Mode old_mode = mode_;
  mode_ = static_cast<Mode>(
      config.Choice("crawl.scope", {"prefix", "host", "domain", "web"}, static_cast<size_t>(mode_)));
  if (config.Has("crawl.include")) includes_ = ReadGlobs(config.String("crawl.include"));
  if (config.Has("crawl.exclude")) excludes_ = ReadGlobs(config.String("crawl.exclude"));
  limits_ = {config.Int("scoring.depth.max", limits_.depth, 1, 60'000),
             config.Int("crawl.max.pages", limits_.pages, -1),
             config.Int("crawl.max.host.pages", limits_.host_pages, -1)};
  if (mode_ == Mode::kDomain && old_mode != Mode::kDomain) {
    for (const auto& [host, standing] : hosts_.SortedEntries())
      AddDomain(host, static_cast<Standing>(standing));
  }
}

void Scope::AddDomain(std::string_view host, Standing standing) {
  domains_.Raise(RegisteredDomainOf(host), standing == kPrivateSeed ? kPrivateSeed : kRedirectTarget);
}

bool Scope::AddHost(std::string_view host, Standing standing) {
  if (!hosts_.Raise(host, standing)) return false;
  if (mode_ == Mode::kDomain) AddDomain(host, standing);
  return true;
}

bool Scope::AddSite(std::string_view url, Standing standing) {
  const bool new_prefix = mode_ == Mode::kPrefix && prefixes_.Raise(PrefixOfSeed(url), 1);
  return AddHost(HostOf(url), standing) || new_prefix;
}

void Scope::AddSeed(std::string_view url) { AddSite(url, kUnsettledSeed); }

bool Scope::AddSeedRedirect(std::string_view from, std::string_view to) {
  const bool from_private = mode_ != Mode::kWeb && hosts_.Find(HostOf(from)) == kPrivateSeed;
  return AddSite(to, from_private ? kUnsettledSeed : kRedirectTarget);
}

bool Scope::SettleSeedHost(std::string_view host, bool is_private) {
  return hosts_.Find(host) == kUnsettledSeed && AddHost(host, is_private ? kPrivateSeed : kPublicSeed);
}

void Scope::Merge(const Scope& other) {
  for (const auto& [host, standing] : other.hosts_.SortedEntries())
    AddHost(host, static_cast<Standing>(standing));
  for (const auto& [prefix, rank] : other.prefixes_.SortedEntries()) prefixes_.Raise(prefix, rank);
}

bool Scope::CoversPath(std::string_view url) const {
  const std::string name = std::string(WithoutWww(HostOf(url))).append(PathOf(url)) + '/';
  for (size_t slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1)) {
    if (prefixes_.Find(std::string_view(name).substr(0, slash + 1)) != 0) return true;
  }
  return false;
}

bool Scope::CoversSite(std::string_view url) const {
  if (mode_ == Mode::kWeb) return true;
  if (mode_ == Mode::kPrefix) return CoversPath(url);
  const std::string_view host = HostOf(url);
  if (hosts_.Find(host) != kAbsent) return true;
  return (mode_ == Mode::kHost ? hosts_.Find(ToggleWww(host)) : domains_.Find(RegisteredDomainOf(host))) !=
         kAbsent;
}

std::optional<Refusal> Scope::Check(std::string_view url, bool is_seed) const {
  if (!is_seed && !CoversSite(url)) return Refusal::kOffScope;
  if (MatchingGlob(excludes_, url) != nullptr) return Refusal::kExcluded;
  if (!is_seed && !includes_.empty() && MatchingGlob(includes_, url) == nullptr) return Refusal::kNotIncluded;
  return std::nullopt;
}

std::string Scope::Explain(std::string_view url, bool is_seed) const {
  const std::optional<Refusal> refusal = Check(url, is_seed);
  if (refusal == Refusal::kExcluded) return "it matches -exclude " + *MatchingGlob(excludes_, url);
  if (refusal == Refusal::kNotIncluded) return "it matches none of -include " + Join(includes_, " ");
  return refusal ? std::string("no seed covers it under -scope ").append(ModeName()) : "";
}

bool Scope::MayBePrivate(std::string_view host) const {
  const uint8_t standing = hosts_.Find(host);
  if (standing == kPrivateSeed) return true;
  if (standing == kPublicSeed || mode_ == Mode::kWeb) return false;
  return (mode_ == Mode::kDomain ? domains_.Find(RegisteredDomainOf(host)) : hosts_.Find(ToggleWww(host))) ==
         kPrivateSeed;
}

}  // namespace nuthatch
