#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "indexer/indexer.h"
#include "indexer/pages/page_document.h"
#include "mapreduce/job.h"
#include "segment/records/crawl_datum.h"

namespace nuthatch::indexer {

// All that the page job's inputs say of one URL.
struct PageHistory {
  std::optional<PageEntry> indexed;
  std::optional<CrawlDatum> db;
  std::optional<ParsedPage> page;  // The newest version that parsed.
  std::optional<int64_t> went;     // When a fetch last found the page gone or moved.
};

// The page job's inputs, and how to read their values. Copyable.
class PageInputs {
 public:
  // `catalog` is the table of the index's PageEntries. The segments must be parsed.
  PageInputs(const std::string& catalog, const CrawlSource& source);

  const std::vector<JobInput>& inputs() const { return inputs_; }

  // Expands only the records that belong to the newest version.
  PageHistory Read(Values& values) const;

 private:
  enum class Table { kCatalog, kCrawlDb, kFetches, kData, kText, kBodies, kLinkDb };

  struct Origin {
    Table table;
    size_t segment;
  };

  void Add(Table table, size_t segment, std::string path, std::string_view java_class);

  std::vector<JobInput> inputs_;
  std::vector<Origin> origins_;
};

}  // namespace nuthatch::indexer
