#pragma once

#include <optional>
#include <string>

#include "base/config.h"
#include "cli/export/pages/crawl_snapshot.h"
#include "indexer/pages/page_rules.h"
#include "shard/removals.h"

namespace nuthatch {

// All that a job's tasks must know of a crawl, as plain values.
struct PageSelection {
  // Tasks read nothing of the crawl but `tables`, so what else they need is copied into `shared_scratch`.
  static PageSelection Of(const CrawlSnapshot& crawl, bool with_bodies,
                          const ScratchDirectory& shared_scratch);

  size_t Partitions(const JobRunner& runner, const std::string& output, const Config& config) const;

  indexer::PageInputs tables;
  indexer::CrawlSource rules_source;
  std::string removals;
};

// Picks the pages that the index would have, each in its current version, from a job's values. Copyable.
class CurrentPages {
 public:
  struct Verdict {
    std::optional<indexer::ParsedPage> page;  // With its text only if it is not left out.
    std::string_view left_out;                // The reason, if the segments have a body for the URL.
    bool is_duplicate = false;

    bool IsCurrent() const { return page && left_out.empty(); }
  };

  CurrentPages(const PageSelection& selection, const Config& config);

  const indexer::PageInputs& Inputs() const { return inputs_; }

  // `history` is fresh, and made from Inputs().
  Verdict Judge(std::string_view url, indexer::PageHistory& history) const;

 private:
  indexer::PageInputs inputs_;
  indexer::PageRules rules_;
  shard::Removals removals_;
};

// Counters whose names begin so count the pages that were left out for the reason that follows.
inline constexpr std::string_view kLeftOutCounter = "left out: ";

// Logs those counters.
void LogLeftOut(const Counters& counters);

}  // namespace nuthatch
