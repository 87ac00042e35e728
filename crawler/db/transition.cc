#include "crawler/db/transition.h"

#include <utility>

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

}  // namespace

CrawlDatum AfterFetch(const std::optional<CrawlDatum>& old, FetchFindings findings,
                      const Schedule& schedule) {
  CrawlDatum datum = std::move(findings.fetch);
  const CrawlStatus outcome = datum.status;
  if (old) {
    const WritableMap newer = std::exchange(datum.metadata, old->metadata);
    datum.metadata.SetAll(newer);
    datum.score = old->score;
    datum.signature = old->signature;
    if (datum.modified_time == 0) datum.modified_time = old->modified_time;
  }
  datum.metadata.Erase(kGenerateTimeKey);
  datum.metadata.Erase(kRepeatedLinkKey);
  const Schedule::Change change = ChangeOf(outcome, old ? old->signature : "", findings.signature);
  // Kept after a failure too, when one update covers a success and the failure that followed it.
  if (!findings.signature.empty()) datum.signature = std::move(findings.signature);

  if (outcome == CrawlStatus::kFetchRetry) {
    schedule.AfterFailure(datum);
  } else if (outcome == CrawlStatus::kFetchGone) {
    schedule.AfterGone(datum);
  } else {
    datum.metadata.SetAll(findings.parse_metadata);
    datum.status = StatusOfAnswer(outcome, change);
    if (old && change == Schedule::Change::kNotModified) datum.modified_time = old->modified_time;
    schedule.AfterAnswer(datum, change);
  }
  return datum;
}

}  // namespace nuthatch
