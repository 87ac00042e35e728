#pragma once

#include <string>
#include <vector>

#include "crawler/db/database.h"
#include "mapreduce/recipe.h"
#include "segment/records/crawl_datum.h"

namespace nuthatch {

using Amendment = void (*)(CrawlDatum& known, const CrawlDatum& change);

Job NewAmendJob(const Database& db, std::string name, const std::vector<std::string>& changes,
                const JobRunner& runner);
void SetAmendTasks(Job& job, const Config& config, Amendment amend);

template <Amendment Amend>
void DefineAmend(Job& job, const Config& config) {
  SetAmendTasks(job, config, Amend);
}

// Rewrites a crawldb, calling `Amend` for each datum in the tables `changes` whose URL it holds.
template <Amendment Amend>
void AmendCrawlDb(Database& db, std::string job_name, const std::vector<std::string>& changes,
                  const Config& config, JobRunner& runner) {
  Job job = NewAmendJob(db, std::move(job_name), changes, runner);
  SetTasks<DefineAmend<Amend>>(job, config);
  runner.Run(job, db.Work());
  db.Publish();
}

}  // namespace nuthatch
