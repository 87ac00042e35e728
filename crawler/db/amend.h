#pragma once

#include <functional>
#include <string>
#include <vector>

#include "crawler/db/database.h"
#include "segment/records/crawl_datum.h"

namespace nuthatch {

// Rewrites a crawldb, calling `amend(known, change)` for each datum in the tables `changes` whose URL it
// holds.
void AmendCrawlDb(Database& db, std::string job_name, const std::vector<std::string>& changes,
                  const std::function<void(CrawlDatum&, const CrawlDatum&)>& amend, JobRunner& runner);

}  // namespace nuthatch
