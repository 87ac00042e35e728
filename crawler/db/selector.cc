#include "crawler/db/selector.h"

#include "base/clock.h"
#include "base/config.h"

namespace nuthatch {
namespace {

// The datum's metadata, or none if its bytes show that `key` is not there.
WritableMap MetadataIfMentioned(std::string_view bytes, std::string_view key) {
  return bytes.find(key) == std::string_view::npos ? WritableMap() : Decode<CrawlDatum>(bytes).metadata;
}

}  // namespace

Selector::Selector(const Config& config, int64_t now, std::optional<int64_t> run_start)
    : schedule_(config),
      now_(now),
      run_start_(run_start),
      claim_millis_(config.Int("crawl.gen.delay", 7 * kSecondsPerDay * 1000, 0)),
      min_score_(config.Double("generate.min.score", std::numeric_limits<double>::lowest())),
      max_interval_(config.Int("generate.min.interval", -1, -1)) {
  if (config.Has("generate.restrict.status")) {
    only_status_ = StatusNamed(config.String("generate.restrict.status"));
    if (!only_status_) config.Reject("generate.restrict.status", "a status such as db_unfetched");
  }
  if (config.Has("generate.expr")) expression_ = CompileExpression(config.String("generate.expr"));
}

Selector::Verdict Selector::JudgeTime(const CrawlDatum& datum, std::string_view bytes) const {
  const std::optional<int64_t> attempt = run_start_ ? Schedule::LastAttempt(datum) : std::nullopt;
  if (attempt && *attempt >= *run_start_ && *attempt <= now_) return Verdict::kWait;
  if (schedule_.IsDue(datum, now_)) return Verdict::kDue;
  return attempt && MetadataIfMentioned(bytes, kSeedKey).Has(kSeedKey) ? Verdict::kSeedRefresh
                                                                       : Verdict::kWait;
}

Selector::Verdict Selector::Judge(std::string_view url, const CrawlDatum& datum,
                                  std::string_view bytes) const {
  if (datum.score < min_score_ || (max_interval_ >= 0 && datum.fetch_interval > max_interval_) ||
      (only_status_ && datum.status != *only_status_)) {
    return Verdict::kWait;
  }
  const Verdict verdict = JudgeTime(datum, bytes);
  if (verdict == Verdict::kWait) return verdict;
  const WritableMap metadata = MetadataIfMentioned(bytes, kGenerateTimeKey);
  const auto* claimed = metadata.Find<int64_t>(kGenerateTimeKey);
  if (claimed != nullptr && now_ - *claimed < claim_millis_) return Verdict::kWait;
  return !expression_ || expression_(url, Decode<CrawlDatum>(bytes)) ? verdict : Verdict::kWait;
}

}  // namespace nuthatch
