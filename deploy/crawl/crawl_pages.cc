#include "deploy/crawl/crawl_pages.h"

#include <algorithm>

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

bool ForbidsACopy(const ParseData& data) {
  std::string lists;
  for (const std::string_view list : data.parse_metadata.GetAll("robots")) lists.append(list) += ',';
  for (const std::string_view list : data.content_metadata.GetAll("X-Robots-Tag")) lists.append(list) += ',';
  std::replace_if(
      lists.begin(), lists.end(), [](char c) { return !IsAsciiAlpha(c); }, ',');
  const std::string lower = ToLowerAscii(lists);
  const std::vector<std::string_view> words = Split(lower, ',');
  // Nutch notes a refusal under a key of its own.
  return !data.parse_metadata.Get("caching.forbidden").empty() ||
         std::any_of(words.begin(), words.end(), [](std::string_view word) {
           return word == "noarchive" || word == "nocache" || word == "noindex" || word == "none";
         });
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
