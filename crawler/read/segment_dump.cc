#include "crawler/read/segment_dump.h"

#include <fmt/core.h>

#include <array>

#include "base/clock.h"
#include "base/directory.h"
#include "base/new_directory.h"
#include "base/progress.h"
#include "base/sort/sorter.h"
#include "base/strings.h"
#include "crawler/parse/charset.h"
#include "segment/layout.h"
#include "segment/records/describe.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

template <typename Record>
// NOLINTNEXTLINE(performance-unnecessary-value-param): a Content is changed.
std::string ShownText(Record record, bool recode) {
  if constexpr (std::is_same_v<Record, Content>) {
    if (recode) {
      const Charset charset = ChooseCharset(record.body, record.metadata.Get("Content-Type"),
                                            record.content_type.contains("html"), Encoding::Utf8());
      record.body = charset.encoding->ToUtf8(std::string_view(record.body).substr(charset.mark_bytes));
    }
  }
  return ToValidUtf8(Describe(record));
}

// Calls `visit(table, heading in a dump, heading for one URL, a record of its type)` for each table shown.
template <typename Visit>
void ForEachShownTable(const std::string& segment, const SegmentView& view, Visit visit) {
  const auto offer = [&](std::string_view name, std::string_view in_dump, std::string_view alone,
                         const auto& record) {
    if (view.Shows(segment, name)) visit(JoinPath(segment, name), in_dump, alone, record);
  };
  offer(kContent, "Content", "Content", Content());
  offer(kCrawlGenerate, "CrawlDatum", "Crawl Generate", CrawlDatum());
  offer(kCrawlFetch, "CrawlDatum", "Crawl Fetch", CrawlDatum());
  offer(kCrawlParse, "CrawlDatum", "Crawl Parse", CrawlDatum());
  offer(kParseData, "ParseData", "ParseData", ParseData());
  offer(kParseText, "ParseText", "ParseText", ParseText());
}

std::string SegmentCountsLine(const std::string& segment, const SegmentView& view) {
  std::string generated = "?";
  std::string times = "?\t\t?";
  std::string fetched = "?";
  std::string parsed = "?";
  if (view.Shows(segment, kCrawlGenerate)) {
    int64_t count = 0;
    ForEachRecord<CrawlDatum>(JoinPath(segment, kCrawlGenerate), [&](auto&&...) { ++count; });
    generated = std::to_string(count);
  }
  if (view.Shows(segment, kCrawlFetch)) {
    int64_t count = 0;
    int64_t first = INT64_MAX;
    int64_t last = INT64_MIN;
    ForEachRecord<CrawlDatum>(JoinPath(segment, kCrawlFetch), [&](std::string_view, const CrawlDatum& datum) {
      ++count;
      first = std::min(first, datum.fetch_time);
      last = std::max(last, datum.fetch_time);
    });
    fetched = std::to_string(count);
    const char* format = "%Y-%m-%dT%H:%M:%S";
    if (count > 0) times = FormatLocalTime(first, format) + "\t" + FormatLocalTime(last, format);
  }
  if (view.Shows(segment, kParseData)) {
    int64_t count = 0;
    ForEachRecord<ParseData>(JoinPath(segment, kParseData), [&](auto&&...) { ++count; });
    parsed = std::to_string(count);
  }
  return fmt::format("{}\t{}\t\t{}\t{}\t{}\n", BaseName(segment), generated, times, fetched, parsed);
}

}  // namespace

bool SegmentView::Shows(const std::string& segment, std::string_view table) const {
  return !left_out.contains(table) && Exists(JoinPath(segment, table));
}

void DumpSegment(const std::string& segment, const std::string& out, const SegmentView& view) {
  RequireSegment(segment);
  WriteNewDirectory(out, [&](const std::string& staged) {
    const ScratchDirectory scratch(LocalScratch(JoinPath(staged, ".sort")));
    Sorter sorter({.spill_path = JoinPath(scratch.Path(), "spill")});
    Progress progress("readseg", "records");
    char order = 0;  // Starts each value, so that a URL's records keep the order of the tables.
    ForEachShownTable(
        segment, view, [&]<typename Record>(const auto& table, auto heading, auto, const Record&) {
          ++order;
          ForEachRecord<Record>(table, [&](std::string_view url, Record record) {
            sorter.Add(
                0, url,
                fmt::format("{}\n{}::\n{}", order, heading, ShownText(std::move(record), view.recode)));
            progress.Add(1);
          });
        });
    sorter.Finish();

    OutputFile file(JoinPath(staged, "dump"));
    std::string url;
    int64_t number = 0;
    for (const std::unique_ptr<RecordStream> records = Sorter::Open({&sorter}, 0); records->Next();) {
      if (number == 0 || records->Key() != url) {
        url = records->Key();
        file.Write(fmt::format("{}\nRecno:: {}\nURL:: {}\n", number == 0 ? "" : "\n", number, url));
        ++number;
      }
      file.Write(records->Value().substr(1));
    }
    if (number > 0) file.Write("\n");
    file.Close();
  });
}

std::string DescribeSegmentUrl(const std::string& segment, std::string_view url, const SegmentView& view) {
  RequireSegment(segment);
  std::string text;
  ForEachShownTable(segment, view,
                    [&]<typename Record>(const auto& table, auto, auto heading, const Record&) {
                      for (Record& record : TableLookup(table, Record::kJavaClass).Find<Record>(url)) {
                        text += fmt::format("{}::\n{}\n", heading, ShownText(std::move(record), view.recode));
                      }
                    });
  return Printable(text);
}

std::string ListSegmentCounts(const std::vector<std::string>& segments, const SegmentView& view) {
  std::string text = "NAME\t\tGENERATED\tFETCHER START\t\tFETCHER END\t\tFETCHED\tPARSED\n";
  for (const std::string& segment : segments) {
    RequireSegment(segment);
    text += SegmentCountsLine(segment, view);
  }
  return text;
}

}  // namespace nuthatch
