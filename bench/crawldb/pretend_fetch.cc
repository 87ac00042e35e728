// Fills in a generated segment as though each URL had been fetched and parsed, without any network, so that
// updatedb has a segment of any size to work on. Each page has ten links, of which one is new. With
// -parse-data they are also stored where link analysis reads them; -hub does that too, and makes each page's
// last link go to one URL.

#include <fmt/core.h>

#include <random>
#include <string>

#include "base/clock.h"
#include "base/directory.h"
#include "base/strings.h"
#include "segment/layout.h"
#include "segment/segment_writer.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr int kLinks = 10;

// The same URLs as bench/crawldb/__main__.py injects.
std::string UrlNumbered(uint64_t number) {
  return fmt::format("https://www.site{}.test/section{}/article-{}.html", number % 10007, number % 53,
                     number);
}

void PretendFetch(const std::string& segment, uint64_t known_urls, bool with_parse_data, bool with_hub) {
  std::mt19937_64 random(1);
  const int64_t now = NowMillis();
  SegmentWriter writer(segment, {.content = false});
  ForEachRecord<CrawlDatum>(JoinPath(segment, kCrawlGenerate), [&](std::string_view url, CrawlDatum datum) {
    PageRecords records;
    datum.status = CrawlStatus::kFetchSuccess;
    datum.fetch_time = now;
    records.AddFetch(url, datum);
    records.AddParse(url, {.status = CrawlStatus::kSignature, .signature = fmt::format("{:016x}", random())});
    const CrawlDatum link{.status = CrawlStatus::kLinked,
                          .fetch_time = now,
                          .fetch_interval = datum.fetch_interval,
                          .score = datum.score / kLinks};
    ParseData data;
    for (int i = 0; i < kLinks; ++i) {
      data.outlinks.push_back({UrlNumbered(random() % known_urls + (i == 0 ? known_urls : 0)), "an article"});
      if (with_hub && i + 1 == kLinks) data.outlinks.back().url = UrlNumbered(0);
      records.AddParse(data.outlinks.back().url, link);
    }
    data.content_metadata.Add(kFetchTimeKey, std::to_string(now));
    if (with_parse_data) records.AddParseData(url, data);
    writer.Append(records.Bytes());
  });
  writer.Commit();
}

}  // namespace
}  // namespace nuthatch

int main(int argc, char** argv) {
  const std::string_view flag = argc == 4 ? argv[3] : "";
  const bool with_parse_data = flag == "-parse-data" || flag == "-hub";
  if (argc != 3 && !with_parse_data) {
    fmt::print(stderr, "Usage: pretend_fetch SEGMENT KNOWN_URLS [-parse-data | -hub]\n");
    return 1;
  }
  nuthatch::PretendFetch(argv[1], nuthatch::ParseInt(argv[2]).value(), with_parse_data, flag == "-hub");
}
