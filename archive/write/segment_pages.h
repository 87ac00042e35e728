#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "archive/write/warc_writer.h"
#include "segment/records/content.h"
#include "segment/records/crawl_datum.h"
#include "segment/records/parse.h"
#include "segment/table.h"
#include "shard/removals.h"

namespace nuthatch::archive {

struct WarcOptions {
  bool only_successful = false;
  bool parse_data = false;
  bool parse_text = false;
  bool gzip = false;
};

struct WarcSummary {
  std::string file;
  uint64_t responses = 0;
  uint64_t taken_down = 0;
};

// The parts of the tables that say more of a segment's bodies; none of a table that is not wanted.
struct PageDetails {
  static PageDetails Of(const std::string& segment, const WarcOptions& options);

  // As much as one of the parts of `content` needs.
  PageDetails ForPart(size_t part, size_t parts) const;

  std::vector<std::string> fetches;
  std::vector<std::string> parses;
  std::vector<std::string> texts;
};

// What a WARC file starts with.
WarcRecord InfoRecord(int64_t time);

// Writes a segment's pages as records. The arguments must outlive it.
class SegmentPages {
 public:
  SegmentPages(const PageDetails& details, const shard::Removals& removals, const WarcOptions& options,
               WarcWriter& writer, WarcSummary& summary);

  // Takes the records of `content`, in order of URL.
  void Add(std::string_view url, std::string_view content);

 private:
  // Finds a table's records for URLs that come in order, in one pass.
  template <typename Record>
  class OrderedLookup {
   public:
    explicit OrderedLookup(const std::vector<std::string>& files);

    // The result lasts until the next call.
    const std::vector<Record>& Find(std::string_view url);

   private:
    std::deque<PartReader> parts_;
    std::vector<bool> has_record_;
    std::string url_;
    std::vector<Record> found_;
  };

  void AddParse(const std::string& url, int64_t time, const std::string& id);

  const shard::Removals& removals_;
  const WarcOptions& options_;
  WarcWriter& writer_;
  WarcSummary& summary_;
  OrderedLookup<CrawlDatum> fetches_;
  OrderedLookup<ParseData> parses_;
  OrderedLookup<ParseText> texts_;
};

}  // namespace nuthatch::archive
