#include "crawler/probe/page_probe.h"

#include <fmt/core.h>

#include "base/clock.h"
#include "base/directory.h"
#include "crawler/parse/parse_segment.h"
#include "crawler/url/url.h"
#include "segment/layout.h"
#include "segment/records/content.h"
#include "segment/records/crawl_datum.h"
#include "segment/records/describe.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

Config ProbeConfig(Config config, const ProbeOptions& options) {
  config.Set("fetcher.parse", "false");
  config.Set("fetcher.store.content", "true");
  if (!options.forced_type.empty()) config.Set("fetcher.store.unparsed", "true");
  for (const char* property : {"db.ignore.external.links", "db.ignore.internal.links"})
    config.Set(property, "false");
  // As in Nutch, the flag alone decides.
  if (!options.follow_redirects || config.Int("http.redirect.max", 1) == 0) {
    config.Set("http.redirect.max", options.follow_redirects ? "" : "0");
  }
  return config;
}

void WriteProbeList(const std::string& segment, const std::string& url, const ProbeOptions& options) {
  const std::string table = JoinPath(segment, kCrawlGenerate);
  CreateDirectories(table);
  SequenceWriter list(JoinPath(table, PartName(0)), CrawlDatum::kJavaClass, Compression::kNone);
  list.Append(url, Encode(CrawlDatum{.fetch_time = NowMillis(), .metadata = options.metadata}));
  list.Close();
  Scope scope;
  if (options.trusts_urls) scope.AddSeed(url);
  WriteFile(JoinPath(segment, kScopeFileName), scope.Serialize());
}

// The URL and time of the page that the segment's one fetch ended at.
ProbedPage FetchedPage(const std::string& segment, const ProbeOptions& options) {
  ProbedPage page{};
  std::string failure = "none";
  bool only_redirected = true;
  ForEachRecord<CrawlDatum>(
      JoinPath(segment, kCrawlFetch), [&](std::string_view url, const CrawlDatum& fetch) {
        const auto* status = fetch.metadata.Find<ProtocolStatus>(kProtocolStatusKey);
        if (!IsFetchStatus(fetch.status) || status == nullptr) return;
        if (fetch.status == CrawlStatus::kFetchSuccess)
          page = {.url = std::string(url), .fetched = fetch.fetch_time};
        if (only_redirected) failure = DescribeValue(*status);
        only_redirected &=
            fetch.status == CrawlStatus::kFetchRedirPerm || fetch.status == CrawlStatus::kFetchRedirTemp;
      });
  if (!page.url.empty()) return page;
  throw ProbeError(
      fmt::format("Fetch failed with protocol status: {}{}", failure,
                  only_redirected && !options.follow_redirects ? "; -followRedirects would go on" : ""));
}

void ForceType(const std::string& segment, const std::string& url, const std::string& type) {
  const std::string table = JoinPath(segment, kContent);
  Content content = TableLookup(table, Content::kJavaClass).Find<Content>(url).at(0);
  content.content_type = type;
  RemoveAll(table);
  MapFileWriter part(JoinPath(table, PartName(0)), Content::kJavaClass, Compression::kNone);
  part.Append(url, Encode(content));
  part.Close();
}

}  // namespace

PageProbe::PageProbe(Config config, ProbeOptions options)
    : options_(std::move(options)),
      config_(ProbeConfig(std::move(config), options_)),
      rules_(config_),
      fetcher_(config_) {}

ProbedPage PageProbe::Fetch(std::string_view typed) {
  std::string url(typed);
  if (options_.normalize ? rules_.Normalize(url).has_value() : !NormalizeUrl(url)) {
    throw ProbeError(fmt::format("not a well-formed http or https URL: {}", typed));
  }
  const ScratchDirectory scratch(JoinPath(home_.Path(), "segments"));
  const std::string segment = NextSegmentPath(scratch.Path());
  WriteProbeList(segment, url, options_);
  fetcher_.FetchSegment(segment);
  ProbedPage page = FetchedPage(segment, options_);
  if (!options_.forced_type.empty()) ForceType(segment, page.url, options_.forced_type);
  ParseSegment(segment, config_, {.normalize = options_.normalize, .filter = false});
  page.data.status.major = ParseStatus::Major::kNotParsed;
  ForEachRecord<ParseData>(JoinPath(segment, kParseData),
                           [&](std::string_view, ParseData data) { page.data = std::move(data); });
  ForEachRecord<ParseText>(JoinPath(segment, kParseText),
                           [&](std::string_view, ParseText text) { page.text = std::move(text.text); });
  return page;
}

}  // namespace nuthatch
