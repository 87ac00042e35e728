#pragma once

#include <future>

#include "base/clock.h"
#include "crawler/cycle/crawl_cycle.h"

namespace nuthatch {

// Takes a crawl from its crawldb and segments to its index: dedup, invertlinks, index and compaction.
class Publisher {
 public:
  // The arguments must outlive this.
  Publisher(const CrawlPaths& paths, const CrawlOptions& options, const Config& config, JobRunner& runner)
      : paths_(paths),
        options_(options),
        config_(config),
        runner_(runner),
        least_seconds_between_(config.Double("crawl.index.interval", 60, 0)) {}

  // Starts the wait for the first publication in mid-run. None may be under way.
  void BeginRun() { since_last_ = {}; }

  // Whether a run has gone on for long enough since the last publication. Throws what that one threw.
  bool IsDueInMidRun();

  // Publishes the crawl as it is now: a local one beside the rounds that follow, and at a lower priority.
  void PublishInMidRun();

  // Returns when all is published.
  void Publish();

  // Notes that the index is up to date as it is.
  void NoteUpToDate();

 private:
  std::vector<std::string> ParsedSegments() const;
  void Index(const std::string& crawldb, const std::vector<std::string>& segments);
  void Invert(std::vector<std::string> segments);

  const CrawlPaths& paths_;
  const CrawlOptions& options_;
  const Config& config_;
  JobRunner& runner_;
  double least_seconds_between_;
  double last_seconds_ = 0;
  Stopwatch since_last_;
  std::future<void> background_;  // While it runs, it has the two above.
};

}  // namespace nuthatch
