#include "crawler/cycle/unfinished.h"

#include "base/directory.h"
#include "crawler/db/compact.h"
#include "crawler/db/schedule.h"
#include "crawler/url/scope.h"
#include "segment/layout.h"
#include "segment/records/crawl_datum.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

enum class Uptake { kNothingFetched, kPending, kDone };

// A URL that is still due before the time of its fetch shows that the crawldb has not heard of that fetch. So
// do pages fetched early, if all were last tried before; only our schedule tells when that was.
Uptake UptakeOf(const std::string& segment, TableLookup& crawldb) {
  constexpr int kSampled = 1000;
  int sampled = 0;
  bool any_known = false;
  bool any_heard_of = !Exists(JoinPath(segment, kScopeFileName));
  for (const std::string& file : PartFiles(JoinPath(segment, kCrawlFetch))) {
    for (PartReader part(file, CrawlDatum::kJavaClass); sampled < kSampled && part.Next();) {
      const auto fetch = part.Read<CrawlDatum>();
      if (!IsFetchStatus(fetch.status)) continue;
      ++sampled;
      for (const CrawlDatum& known : crawldb.Find<CrawlDatum>(part.Key())) {
        if (known.fetch_time < fetch.fetch_time) return Uptake::kPending;
        any_known = true;
        any_heard_of = any_heard_of || Schedule::LastAttempt(known).value_or(INT64_MAX) >= fetch.fetch_time;
      }
    }
  }
  return sampled == 0                ? Uptake::kNothingFetched
         : any_known && any_heard_of ? Uptake::kDone
                                     : Uptake::kPending;
}

}  // namespace

std::vector<std::string> UnfinishedSegments(const std::string& crawldb,
                                            const std::string& segments_directory) {
  if (!Exists(segments_directory)) return {};
  TableLookup lookup(CurrentTable(crawldb, "crawldb"), CrawlDatum::kJavaClass);
  std::vector<std::string> unfinished;
  for (std::vector<std::string> all = ListSegments(segments_directory); !all.empty(); all.pop_back()) {
    const std::string& segment = all.back();
    if (Exists(JoinPath(segment, kImportedMark))) continue;
    if (IsCompacted(segment)) break;
    const Uptake uptake = IsFetched(segment)                          ? UptakeOf(segment, lookup)
                          : Exists(JoinPath(segment, kCrawlGenerate)) ? Uptake::kPending
                                                                      : Uptake::kNothingFetched;
    if (uptake == Uptake::kDone) break;
    if (uptake == Uptake::kPending) unfinished.insert(unfinished.begin(), segment);
  }
  return unfinished;
}

}  // namespace nuthatch
