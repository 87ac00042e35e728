#include "crawler/sitemap/sitemap_parser.h"

#include "base/clock.h"
#include "base/strings.h"
#include "crawler/db/page_state.h"
#include "crawler/parse/media_type.h"
#include "crawler/sitemap/sitemap_reader.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

constexpr int32_t kMostNestedIndexes = 4;

// One that robots.txt or an index names may be a list of URLs, or gzipped under any name.
bool IsNamedSitemap(const Content& content) {
  if (content.metadata.Get(kSitemapKey).empty()) return false;
  const std::string_view start = std::string_view(content.body).substr(0, kSniffBytes);
  return start.starts_with("\x1f\x8b") || !start.contains('<');
}

}  // namespace

bool IsSitemap(const Content& content) {
  return IsNamedSitemap(content) || LooksLikeSitemap(content.url, content.content_type, content.body);
}

ParsedDocument SitemapParser::Parse(const Content& content, const Scope& scope, ParseReport& report) const {
  Sitemap sitemap = ReadSitemap(content.body, content.metadata.Get("Content-Type"));
  const auto nesting = static_cast<int32_t>(ParseInt(content.metadata.Get(kNestingKey)).value_or(0));
  if (sitemap.is_index && nesting >= kMostNestedIndexes) sitemap = {.fault = "too many indexes lie above it"};
  const std::string fault =
      sitemap.fault.empty() ? "" : "not read to its end as a sitemap, as " + sitemap.fault;
  ParsedDocument document;
  if (sitemap.entries.empty() && !fault.empty()) {
    document = DocumentParser::Fail(content, ParseStatus::Minor::kInvalidFormat, fault, report);
  } else {
    ++report.parsed;
    document.data.content_metadata = content.metadata;
    if (!fault.empty()) report.links_left_out.Add(fault, content.url);
  }
  document.data.parse_metadata.Set(kSitemapKey, "true");
  document.links_found = sitemap.entries.size();

  const int64_t latest = NowMillis() + kSecondsPerDay * 1000;  // Allows for a wrong time zone.
  std::string target;
  for (const Sitemap::Entry& entry : sitemap.entries) {
    if (!ResolveUrl(content.url, entry.url, target) || !NormalizeUrl(target) || target == content.url)
      continue;
    const bool is_own_part = sitemap.is_index && HostOf(target) == HostOf(content.url);
    if (const auto refusal = is_own_part
                                 ? scope.Check(target, true)
                                 : link_rules_.Check(scope, content.url, target, LinkRules::Step::kLink)) {
      report.CountRefusedLink(target, *refusal);
      continue;
    }
    Link& link = document.data.outlinks.emplace_back(Link{target});
    if (sitemap.is_index) {
      link.metadata.Set(kSitemapKey, std::string());
      link.metadata.Set(kNestingKey, nesting + 1);
    }
    if (entry.changed > 0 && entry.changed < latest) link.metadata.Set(kListedTimeKey, entry.changed);
  }
  return document;
}

}  // namespace nuthatch
