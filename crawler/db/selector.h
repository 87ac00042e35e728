#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "crawler/db/expression.h"
#include "crawler/db/schedule.h"

namespace nuthatch {

// Decides which of a crawldb's URLs are to be fetched now. Thread-safe.
class Selector {
 public:
  enum class Verdict { kWait, kDue, kSeedRefresh };

  // With the `run_start` of a crawl, a URL is fetched at most once in that run, and seeds even if not due.
  Selector(const Config& config, int64_t now, std::optional<int64_t> run_start);

  // `datum` is Peek of `bytes`.
  Verdict Judge(std::string_view url, const CrawlDatum& datum, std::string_view bytes) const;

 private:
  Verdict JudgeTime(const CrawlDatum& datum, std::string_view bytes) const;

  Schedule schedule_;
  int64_t now_;
  std::optional<int64_t> run_start_;
  int64_t claim_millis_;
  double min_score_;
  int64_t max_interval_;
  std::optional<CrawlStatus> only_status_;
  DatumTest expression_;
};

}  // namespace nuthatch
