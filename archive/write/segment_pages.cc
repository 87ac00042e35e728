#include "archive/write/segment_pages.h"

#include <fmt/core.h>

#include <algorithm>

#include "archive/write/page_records.h"
#include "base/directory.h"
#include "base/strings.h"
#include "base/version.h"
#include "segment/layout.h"

namespace nuthatch::archive {
namespace {

// A URL may have several datums in a segment, and only one of them brought this content.
CrawlDatum FetchOfContent(const std::vector<CrawlDatum>& datums, const Content& content) {
  const std::optional<int64_t> time = ParseInt(content.metadata.Get(kFetchTimeKey));
  const auto rank = [&](const CrawlDatum& datum) {
    return std::tuple(IsFetchStatus(datum.status), datum.fetch_time == time,
                      datum.status != CrawlStatus::kFetchNotModified,
                      datum.status == CrawlStatus::kFetchSuccess);
  };
  const auto best =
      std::max_element(datums.begin(), datums.end(),
                       [&](const CrawlDatum& a, const CrawlDatum& b) { return rank(a) < rank(b); });
  if (best != datums.end() && IsFetchStatus(best->status)) return *best;
  return {.status = CrawlStatus::kFetchSuccess, .fetch_time = time.value_or(0)};
}

}  // namespace

PageDetails PageDetails::Of(const std::string& segment, const WarcOptions& options) {
  PageDetails details{PartFiles(JoinPath(segment, kCrawlFetch))};
  if (!(options.parse_data || options.parse_text) || !IsParsed(segment)) return details;
  details.parses = PartFiles(JoinPath(segment, kParseData));
  if (options.parse_text) details.texts = PartFiles(JoinPath(segment, kParseText));
  return details;
}

PageDetails PageDetails::ForPart(size_t part, size_t parts) const {
  const auto share = [=](const std::vector<std::string>& files) {
    return files.size() == parts ? std::vector{files[part]} : files;
  };
  return {share(fetches), share(parses), share(texts)};
}

WarcRecord InfoRecord(int64_t time) {
  WarcRecord info("warcinfo", time, "application/warc-fields");
  info.payload = FieldLine("software", fmt::format("Nuthatch/{}", Version())) +
                 FieldLine("format", "WARC File Format 1.1");
  return info;
}

template <typename Record>
SegmentPages::OrderedLookup<Record>::OrderedLookup(const std::vector<std::string>& files) {
  for (const std::string& file : files)
    has_record_.push_back(parts_.emplace_back(file, Record::kJavaClass).Next());
}

template <typename Record>
const std::vector<Record>& SegmentPages::OrderedLookup<Record>::Find(std::string_view url) {
  if (parts_.empty() || url == url_) return found_;
  url_ = url;
  found_.clear();
  const size_t home = HashPartition(url, parts_.size());
  for (PartReader& part = parts_[home]; has_record_[home] && part.Key() <= url;
       has_record_[home] = part.Next()) {
    if (part.Key() == url) found_.push_back(part.Read<Record>());
  }
  return found_;
}

SegmentPages::SegmentPages(const PageDetails& details, const shard::Removals& removals,
                           const WarcOptions& options, WarcWriter& writer, WarcSummary& summary)
    : removals_(removals),
      options_(options),
      writer_(writer),
      summary_(summary),
      fetches_(details.fetches),
      parses_(details.parses),
      texts_(details.texts) {}

void SegmentPages::Add(std::string_view url, std::string_view content) {
  if (removals_.Covers(url)) {
    ++summary_.taken_down;
    return;
  }
  const std::string key(url);
  auto page = Decode<Content>(content);
  const CrawlDatum fetch = FetchOfContent(fetches_.Find(url), page);
  const bool is_success = fetch.status == CrawlStatus::kFetchSuccess;
  if (options_.only_successful && !is_success) return;
  WarcRecord response = ResponseRecord(key, fetch, std::move(page));
  const std::string id = response.id;
  writer_.Add(std::move(response));
  ++summary_.responses;
  if (is_success) AddParse(key, fetch.fetch_time, id);
}

void SegmentPages::AddParse(const std::string& url, int64_t time, const std::string& id) {
  const std::vector<ParseData>& data = parses_.Find(url);
  const std::vector<ParseText>& texts = texts_.Find(url);
  for (size_t i = 0; i < data.size(); ++i) {
    const bool is_of_fetch =
        data.size() == 1 || ParseInt(data[i].content_metadata.Get(kFetchTimeKey)) == time;
    if (!is_of_fetch || !data[i].status.Succeeded()) continue;
    if (options_.parse_data) writer_.Add(ParseDataRecord(url, time, id, data[i]));
    if (i < texts.size()) writer_.Add(ParseTextRecord(url, time, id, texts[i]));
  }
}

}  // namespace nuthatch::archive
