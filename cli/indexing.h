#pragma once

#include <string>

#include "base/config.h"
#include "indexer/indexer.h"

namespace nuthatch {

// The indexer's settings with the searcher's accelerators wired in, unless index.accelerators is false.
indexer::IndexSettings AcceleratedIndexSettings(const Config& config, std::string index_directory);

// Brings the index at `out` up to date with a crawl. Logs only progress and warnings.
indexer::IndexReport IndexCrawlWithAccelerators(const Config& config, const indexer::CrawlSource& source,
                                                std::string out);

void LogIndexReport(const indexer::IndexReport& report);

}  // namespace nuthatch
