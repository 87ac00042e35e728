#include "crawler/db/selector.h"

#include <algorithm>

#include "base/clock.h"
#include "base/config.h"
#include "crawler/db/page_state.h"
#include "crawler/db/sort_keys.h"

namespace nuthatch {
namespace {

constexpr int64_t kFirstRetryMillis = int64_t{10} * 60 * 1000;
constexpr int64_t kHeldRetryMillis = int64_t{60} * 60 * 1000;

// A feed further from the seeds than this, such as that of one post's comments, waits until it is due.
constexpr int kDeepestWatchedFeed = 2;

// The datum's metadata, or none if its bytes show that `key` is not there.
WritableMap MetadataIfMentioned(std::string_view bytes, std::string_view key) {
  return Mentions(bytes, key) ? Decode<CrawlDatum>(bytes).metadata : WritableMap();
}

bool HasKey(std::string_view bytes, std::string_view key) { return MetadataIfMentioned(bytes, key).Has(key); }

}  // namespace

Selector::Selector(const Config& config, int64_t now, std::optional<CrawlRun> run)
    : schedule_(config),
      now_(now),
      run_(run),
      claim_millis_(config.Int("crawl.gen.delay", 7 * kSecondsPerDay * 1000, 0)),
      min_score_(config.Double("generate.min.score", std::numeric_limits<double>::lowest())),
      max_interval_(config.Int("generate.min.interval", -1, -1)) {
  if (config.Has("generate.restrict.status")) {
    only_status_ = StatusNamed(config.String("generate.restrict.status"));
    if (!only_status_) config.Reject("generate.restrict.status", "a status such as db_unfetched");
  }
  if (config.Has("generate.expr")) expression_ = CompileExpression(config.String("generate.expr"));
}

bool Selector::IsWorthAskingEarly(const CrawlDatum& datum, std::string_view bytes,
                                  int64_t since_attempt) const {
  if (run_->refresh || HasKey(bytes, kSeedKey)) return true;
  if (since_attempt >= kHeldRetryMillis && HasKey(bytes, kHeldKey)) return true;
  if (datum.status == CrawlStatus::kDbUnfetched &&
      since_attempt >> std::min(2 * (datum.retries - 1), 32) >= kFirstRetryMillis)
    return true;
  const bool is_long_gone =
      datum.status == CrawlStatus::kDbGone && datum.fetch_interval > 30 * kSecondsPerDay;
  return !is_long_gone && HasKey(bytes, kSitemapKey) &&
         DepthOf(Decode<CrawlDatum>(bytes)) <= kDeepestWatchedFeed;
}

Selector::Verdict Selector::JudgeTime(const CrawlDatum& datum, std::string_view bytes) const {
  const std::optional<int64_t> attempt = run_ ? Schedule::LastAttempt(datum) : std::nullopt;
  if (attempt && *attempt >= run_->start && *attempt <= now_) return Verdict::kWait;
  if (schedule_.IsDue(datum, now_) || HasKey(bytes, kStaleKey)) return Verdict::kDue;
  return attempt && IsWorthAskingEarly(datum, bytes, now_ - *attempt) ? Verdict::kEarly : Verdict::kWait;
}

bool Selector::AwaitsRedirect(const CrawlDatum& datum, Verdict verdict) const {
  if (!run_ || !datum.metadata.Has(kHopKey) || datum.metadata.Has(kDoubtKey)) return false;
  if (datum.metadata.Has(kHopCountKey)) return false;  // Its redirect has come, and was not followed.
  return datum.status == CrawlStatus::kDbRedirTemp || datum.status == CrawlStatus::kDbRedirPerm ||
         (verdict == Verdict::kEarly && !run_->refresh && datum.status != CrawlStatus::kDbUnfetched);
}

uint32_t Selector::Rank(const CrawlDatum& datum, Verdict verdict) const {
  // Those that are not due come last, or a long seed list would fill every round.
  if (!run_ || !run_->by_urgency) return verdict == Verdict::kDue ? ScoreRank(datum.score) : UINT32_MAX;
  const std::optional<int64_t> attempt = Schedule::LastAttempt(datum);
  if (!attempt) return ScoreRank(datum.score) / 2;
  const int64_t due = run_->refresh || datum.fetch_time > now_ ? *attempt : datum.fetch_time;
  return UINT32_MAX - std::clamp<int64_t>((now_ - due) / 1000, 0, INT32_MAX);
}

Selector::Verdict Selector::Judge(std::string_view url, const CrawlDatum& datum,
                                  std::string_view bytes) const {
  if (datum.score < min_score_ || (max_interval_ >= 0 && datum.fetch_interval > max_interval_) ||
      (only_status_ && datum.status != *only_status_)) {
    return Verdict::kWait;
  }
  const Verdict verdict = JudgeTime(datum, bytes);
  if (verdict == Verdict::kWait) return verdict;
  if (!(run_ && run_->imported) && HasKey(bytes, kImportedKey)) return Verdict::kWait;
  if (run_ && run_->only_sitemaps && !HasKey(bytes, kSitemapKey)) return Verdict::kWait;
  const WritableMap metadata = MetadataIfMentioned(bytes, kGenerateTimeKey);
  const auto* claimed = metadata.Find<int64_t>(kGenerateTimeKey);
  if (claimed != nullptr && now_ - *claimed < claim_millis_) return Verdict::kWait;
  return !expression_ || expression_(url, Decode<CrawlDatum>(bytes)) ? verdict : Verdict::kWait;
}

}  // namespace nuthatch
