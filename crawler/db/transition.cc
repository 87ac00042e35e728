#include "crawler/db/transition.h"

#include <algorithm>
#include <utility>

#include "crawler/db/page_state.h"

namespace nuthatch {
namespace {

Schedule::Change ChangeOf(CrawlStatus status, std::string_view before, std::string_view after) {
  if (status == CrawlStatus::kFetchNotModified) return Schedule::Change::kNotModified;
  if (status != CrawlStatus::kFetchSuccess || before.empty() || after.empty())
    return Schedule::Change::kUnknown;
  return before == after ? Schedule::Change::kNotModified : Schedule::Change::kModified;
}

CrawlStatus StatusOfAnswer(CrawlStatus status, Schedule::Change change) {
  if (status == CrawlStatus::kFetchRedirTemp) return CrawlStatus::kDbRedirTemp;
  if (status == CrawlStatus::kFetchRedirPerm) return CrawlStatus::kDbRedirPerm;
  return change == Schedule::Change::kNotModified ? CrawlStatus::kDbNotModified : CrawlStatus::kDbFetched;
}

void EraseDoubt(WritableMap& metadata) {
  for (const std::string_view key : {kDoubtKey, kWasKey, kHeldKey}) metadata.Erase(key);
}

// What of the crawldb's metadata outlasts a fetch with this outcome.
WritableMap LastingMetadata(WritableMap metadata, CrawlStatus outcome, bool is_parsed) {
  metadata.Erase(kStaleKey);
  if (outcome == CrawlStatus::kFetchRetry || outcome == CrawlStatus::kFetchNotModified) return metadata;
  EraseValidators(metadata);
  metadata.Erase(kFaultKey);
  metadata.Erase(kPartialKey);
  if (is_parsed) metadata.Erase(kSitemapKey);
  return metadata;
}

// Leaves the loss guard what it needs to judge a page that has changed or gone.
void NoteDoubt(const CrawlDatum& old, CrawlDatum& datum, int64_t fetched) {
  WritableMap& metadata = datum.metadata;
  const int64_t text = ValueOr<int64_t>(metadata, kTextKey, 0);
  if (old.metadata.Has(kDoubtKey)) {
    if (IsPage(datum) && text == ValueOr<int64_t>(metadata, kWasKey, 0)) EraseDoubt(metadata);
    return;
  }
  const int64_t was = ValueOr<int64_t>(old.metadata, kTextKey, 0);
  if (!IsPage(old) || (IsPage(datum) && text == was)) return;
  // An outage that outlasts the grace time does not get a second one.
  metadata.Set(kDoubtKey, ValueOr(metadata, kFailingKey, fetched));
  metadata.Set(kWasKey, was);
}

}  // namespace

CrawlDatum AfterFetch(const std::optional<CrawlDatum>& old, FetchFindings findings,
                      const Schedule& schedule) {
  CrawlDatum datum = std::move(findings.fetch);
  const CrawlStatus outcome = datum.status;
  const int64_t fetched = datum.fetch_time;
  const bool is_capture = datum.metadata.Has(kImportedKey);
  const bool is_parsed = outcome == CrawlStatus::kFetchSuccess && !findings.signature.empty();
  if (is_parsed) datum.metadata.Erase(kSitemapKey);
  if (old) {
    const std::optional<int64_t> attempt = Schedule::LastAttempt(*old);
    if (is_capture && attempt >= fetched) return *old;
    const WritableMap newer =
        std::exchange(datum.metadata, LastingMetadata(old->metadata, outcome, is_parsed));
    datum.metadata.SetAll(newer);
    if (!is_capture || !old->metadata.Has(kImportedKey)) datum.metadata.Erase(kImportedKey);
    if (!old->metadata.Has(kHopKey)) datum.metadata.Erase(kHopKey);
    if (is_capture && outcome == CrawlStatus::kFetchSuccess) EraseDoubt(datum.metadata);
    if (DepthOf(*old) < DepthOf(datum)) datum.metadata.Set(kDepthKey, DepthOf(*old));
    // A redirect's target that had to wait for another round still brings its source's score.
    datum.score = attempt || old->score > 0 ? old->score : datum.score;
    if (is_capture) datum.fetch_interval = old->fetch_interval;
    // A failure does not bring back a page that had gone.
    const bool stays_gone =
        outcome == CrawlStatus::kFetchRetry && !IsPage(*old) && !old->metadata.Has(kSitemapKey);
    datum.signature = stays_gone ? "" : old->signature;
    if (datum.modified_time == 0) datum.modified_time = old->modified_time;
  }
  datum.metadata.Erase(kGenerateTimeKey);
  datum.metadata.Erase(kRepeatedLinkKey);
  datum.metadata.Erase(kHopCountKey);
  const Schedule::Change change = ChangeOf(outcome, old ? old->signature : "", findings.signature);
  // Kept after a failure too, when one update covers a success and the failure that followed it.
  if (!findings.signature.empty()) datum.signature = std::move(findings.signature);

  if (outcome == CrawlStatus::kFetchRetry) {
    schedule.AfterFailure(datum);
  } else if (outcome == CrawlStatus::kFetchGone) {
    datum.metadata.Erase(kFailingKey);
    schedule.AfterGone(datum);
  } else {
    datum.metadata.SetAll(findings.parse_metadata);
    if (is_parsed) datum.metadata.SetAll(findings.text_marks);
    // A body that is stored without its text and links must be fetched whole again.
    if (outcome == CrawlStatus::kFetchSuccess &&
        (!is_parsed ||
         ValueOr<std::string>(datum.metadata, kFaultKey, std::string(kNoIndexFault)) != kNoIndexFault)) {
      EraseValidators(datum.metadata);
    }
    datum.status = StatusOfAnswer(outcome, change);
    if (old && change == Schedule::Change::kNotModified) datum.modified_time = old->modified_time;
    schedule.AfterAnswer(datum, change);
  }
  if (old && !is_capture) NoteDoubt(*old, datum, fetched);
  return datum;
}

}  // namespace nuthatch
