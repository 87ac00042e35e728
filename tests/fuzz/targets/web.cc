// What a web server or a visitor can send.

#include "crawler/robots/robots_rules.h"
#include "crawler/sitemap/sitemap_reader.h"
#include "crawler/url/host.h"
#include "crawler/url/url.h"
#include "searcher/syntax/query.h"
#include "tests/fuzz/targets/targets.h"

namespace nuthatch::fuzz {
namespace {

std::string_view TakeFirstLine(std::string_view& bytes) {
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  bytes.remove_prefix(std::min(bytes.size(), line.size() + 1));
  return line;
}

void CheckNormalForm(std::string url) {
  RegisteredDomainOf(HostOf(url));
  PortOf(url);
  PathOf(url);
  if (!NormalizeUrl(url)) return;
  std::string again = url;
  Require(NormalizeUrl(again) && again == url, "a URL in normal form stays as it is");
  Require(std::string(OriginOf(url)) + std::string(PathAndQueryOf(url)) == url, "a URL is its parts");
  for (const char c : url) Require(c > ' ' && c < 0x7F, "a URL in normal form can stand in a request");
}

}  // namespace

// A base, a line feed and a link.
void FuzzUrl(std::string_view bytes) {
  const std::string_view first = TakeFirstLine(bytes);
  CheckNormalForm(std::string(first));
  std::string base;
  std::string resolved;
  if (!ResolveUrl("", first, base)) base.clear();
  if (!ResolveUrl(base, bytes, resolved)) return;
  std::string again;
  Require(ResolveUrl("", resolved, again) && again == resolved, "a resolved URL resolves to itself");
  CheckNormalForm(resolved);
}

// A path, a line feed and the file.
void FuzzRobots(std::string_view bytes) {
  const std::string_view path = TakeFirstLine(bytes);
  const RobotsRules rules(bytes, {"Nuthatch", "bot"});
  Require(rules.Allows(path) == rules.Objection(path).empty(), "what is forbidden has an objection");
  Require(!rules.crawl_delay() || rules.crawl_delay()->count() >= 0, "a delay is not negative");
}

// A content type, a line feed and the body.
void FuzzSitemap(std::string_view bytes) {
  const std::string_view type = TakeFirstLine(bytes);
  LooksLikeSitemap("http://a.test/sitemap.xml", type, bytes);
  ReadSitemap(bytes, type);
}

void FuzzQuery(std::string_view bytes) {
  const searcher::Query query = searcher::ParseLenientQuery(bytes, [](std::string_view name) {
    return name.size() % 2 == 1 ? std::optional<std::string>(name) : std::nullopt;
  });
  Require(std::holds_alternative<searcher::GroupQuery>(query.node), "a query is a group");
  searcher::OnlyExcludes(query);
  searcher::OnlyExcludes(searcher::ParseStrictQuery(bytes));
}

}  // namespace nuthatch::fuzz
