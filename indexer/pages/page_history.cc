#include "indexer/pages/page_history.h"

#include <algorithm>
#include <map>

#include "base/directory.h"
#include "segment/layout.h"
#include "segment/records/content.h"

namespace nuthatch::indexer {
namespace {

bool FoundNoPage(CrawlStatus status) {
  return status == CrawlStatus::kFetchGone || status == CrawlStatus::kFetchRedirPerm ||
         status == CrawlStatus::kFetchRedirTemp;
}

}  // namespace

// Values come in the order of the inputs, so each table can rely on what those before it have settled.
PageInputs::PageInputs(const std::string& catalog, const CrawlSource& source) {
  std::vector<std::string> newest_first = source.segments;
  std::stable_sort(newest_first.begin(), newest_first.end(),
                   [](const std::string& a, const std::string& b) { return BaseName(a) > BaseName(b); });
  const auto add_of_each_segment = [&](Table table, std::string_view name, std::string_view java_class) {
    for (size_t i = 0; i < newest_first.size(); ++i) {
      std::string path = JoinPath(newest_first[i], name);
      // A crawl need not keep the bodies.
      if (table != Table::kBodies || Exists(path)) Add(table, i, std::move(path), java_class);
    }
  };
  Add(Table::kCatalog, 0, catalog, PageEntry::kJavaClass);
  if (source.crawldb)
    Add(Table::kCrawlDb, 0, CurrentTable(*source.crawldb, "crawldb"), CrawlDatum::kJavaClass);
  add_of_each_segment(Table::kFetches, kCrawlFetch, CrawlDatum::kJavaClass);
  add_of_each_segment(Table::kData, kParseData, ParseData::kJavaClass);
  add_of_each_segment(Table::kText, kParseText, ParseText::kJavaClass);
  if (source.add_binary_content) add_of_each_segment(Table::kBodies, kContent, Content::kJavaClass);
  if (source.linkdb) Add(Table::kLinkDb, 0, CurrentTable(*source.linkdb, "linkdb"), Inlinks::kJavaClass);
}

void PageInputs::Add(Table table, size_t segment, std::string path, std::string_view java_class) {
  inputs_.push_back({JobInput::Kind::kSorted, std::move(path), java_class});
  origins_.push_back({table, segment});
}

PageHistory PageInputs::Read(Values& values) const {
  PageHistory history;
  std::map<size_t, int64_t> fetch_times;  // Of successes, by segment.
  size_t page_segment = SIZE_MAX;
  while (values.Next()) {
    const auto [table, segment] = origins_[values.Input()];
    switch (table) {
      case Table::kCatalog:
        history.indexed = Decode<PageEntry>(values.Value());
        break;
      case Table::kCrawlDb:
        history.db = Decode<CrawlDatum>(values.Value());
        break;
      case Table::kFetches: {
        const CrawlDatum fetch = CrawlDatum::Peek(values.Value());
        if (fetch.status == CrawlStatus::kFetchSuccess) fetch_times[segment] = fetch.fetch_time;
        if (FoundNoPage(fetch.status)) history.went = std::max(history.went.value_or(0), fetch.fetch_time);
        break;
      }
      case Table::kData: {
        const auto fetched = fetch_times.find(segment);
        if (fetched == fetch_times.end() || (history.page && history.page->fetched >= fetched->second)) break;
        auto data = Decode<ParseData>(values.Value());
        if (!data.status.Succeeded()) break;
        history.page = ParsedPage{fetched->second, std::move(data)};
        page_segment = segment;
        break;
      }
      case Table::kText:
        if (segment == page_segment) history.page->text = Decode<ParseText>(values.Value()).text;
        break;
      case Table::kBodies:
        if (segment == page_segment) history.page->body = Decode<Content>(values.Value()).body;
        break;
      case Table::kLinkDb:
        if (history.page) history.page->inlinks = Decode<Inlinks>(values.Value()).links;
        break;
    }
  }
  return history;
}

}  // namespace nuthatch::indexer
