#include "deploy/crawl/crawl_pages.h"

#include "base/directory.h"
#include "base/strings.h"
#include "segment/layout.h"
#include "segment/records/content.h"
#include "segment/records/parse.h"
#include "segment/table.h"

namespace nuthatch::deploy {
namespace {

template <typename Record>
std::optional<Record> LastRecord(const std::string& table, const std::string& url) {
  if (!Exists(table)) return std::nullopt;
  std::vector<Record> records = TableLookup(table, Record::kJavaClass).Find<Record>(url);
  return records.empty() ? std::nullopt : std::optional(std::move(records.back()));
}

// The page may be newer than the index, which would otherwise have kept out one that says noindex.
bool ForbidsACopy(const ParseData& data) {
  return !data.parse_metadata.Get(kCachingForbiddenKey).empty() ||
         data.parse_metadata.Get("robots").find("noindex") != std::string_view::npos;
}

}  // namespace

std::optional<CachedPage> FindCachedPage(const std::string& crawl, const std::string& url) {
  for (std::vector<std::string> segments = ListSegments(JoinPath(crawl, "segments")); !segments.empty();
       segments.pop_back()) {
    if (!IsParsed(segments.back())) continue;
    const auto data = LastRecord<ParseData>(JoinPath(segments.back(), kParseData), url);
    if (!data || !data->status.Succeeded()) continue;
    auto content =
        ForbidsACopy(*data) ? std::nullopt : LastRecord<Content>(JoinPath(segments.back(), kContent), url);
    const bool is_html = content && content->content_type.find("html") != std::string::npos;
    if (!content || !(is_html || content->content_type.starts_with("text/"))) break;
    std::string charset(data->parse_metadata.Get("CharEncodingForConversion"));
    std::erase_if(charset,
                  [](char c) { return !IsAsciiAlpha(c) && !IsAsciiDigit(c) && c != '-' && c != '_'; });
    return CachedPage{std::move(content->body), is_html, charset.empty() ? "utf-8" : charset,
                      ParseInt(content->metadata.Get(kFetchTimeKey)).value_or(0)};
  }
  return std::nullopt;
}

std::vector<Link> FindInlinks(const std::string& crawl, const std::string& url) {
  return LastRecord<Inlinks>(JoinPath(JoinPath(crawl, "linkdb"), kCurrent), url).value_or(Inlinks()).links;
}

}  // namespace nuthatch::deploy
