#pragma once

#include <array>
#include <string>
#include <string_view>

#include "segment/layout.h"
#include "segment/page_records.h"
#include "segment/table.h"

// The tables that fetching and parsing add to a segment.

namespace nuthatch {

struct SegmentTableSpec {
  SegmentTable table;
  std::string_view name;
  std::string_view java_class;
};

// By SegmentTable, which is the order of publishing: crawl_parse marks a segment parsed, and crawl_fetch
// marks it fetched.
inline constexpr std::array<SegmentTableSpec, 5> kSegmentTableSpecs = {{
    {SegmentTable::kForContent, kContent, Content::kJavaClass},
    {SegmentTable::kForParseText, kParseText, ParseText::kJavaClass},
    {SegmentTable::kForParseData, kParseData, ParseData::kJavaClass},
    {SegmentTable::kForCrawlParse, kCrawlParse, CrawlDatum::kJavaClass},
    {SegmentTable::kForCrawlFetch, kCrawlFetch, CrawlDatum::kJavaClass},
}};

// Which of them a step makes, even if empty.
struct SegmentTables {
  bool fetch = true;    // crawl_fetch
  bool content = true;  // content
  bool parse = true;    // crawl_parse, parse_data and parse_text

  bool Has(SegmentTable table) const;

  // Throws if the segment already has them.
  void RequireAbsent(const std::string& segment) const;

  // Syncs the tables in `directory`, and moves them into the segment.
  void Publish(const std::string& directory, const std::string& segment) const;
};

// One part of one table in `directory`. It takes values as PageRecords stores them, and but for crawl_parse
// in the order of their URLs.
class SegmentPartWriter {
 public:
  SegmentPartWriter(const std::string& directory, SegmentTable table, size_t part);

  void Append(std::string_view url, std::string_view stored) {
    sorted_ ? sorted_->AppendStored(url, stored) : unsorted_->AppendStored(url, stored);
  }

  void Close() { sorted_ ? sorted_->Close() : unsorted_->Close(); }

 private:
  std::optional<MapFileWriter> sorted_;
  std::optional<SequenceWriter> unsorted_;
};

}  // namespace nuthatch
