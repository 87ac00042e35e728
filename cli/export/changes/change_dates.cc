#include "cli/export/changes/change_dates.h"

#include <algorithm>

#include "base/pack.h"
#include "base/strings.h"
#include "cli/export/pages/page_row.h"
#include "segment/layout.h"

namespace nuthatch {
namespace {

// When the segment's fetches were written, if it was imported.
int64_t ImportTimeOf(const indexer::PageInputs::Segment& segment) {
  if (!segment.is_imported) return INT64_MIN;
  const std::string file = PartFiles(JoinPath(segment.path, kCrawlFetch))[0];
  const std::optional<FileFacts> facts = Examine(file);
  if (!facts) throw Error(file + " is missing");
  // The kernel stamps files by a clock that is up to one tick behind.
  constexpr int64_t kTickMillis = 10;
  return facts->modified_nanos / 1'000'000 + kTickMillis;
}

}  // namespace

bool ChangeDates::WatchedValues::Next() {
  while (values_.Next()) {
    if (values_.Input() < dates_.ledger_inputs_) {
      mark_ = Decode<ExportMark>(values_.Value());
      continue;
    }
    if (const std::optional<int64_t>& imported = dates_.import_times_[Input()]) {
      const CrawlDatum fetch = CrawlDatum::Peek(values_.Value());
      fetches_.push_back({fetch.fetch_time, std::max(fetch.fetch_time, *imported), fetch.status});
    }
    return true;
  }
  return false;
}

ChangeDates::ChangeDates(const ExportLedger& ledger, const indexer::PageInputs& pages) : now_(ledger.Now()) {
  if (!ledger.Times().empty()) {
    ledger_inputs_ = 1;
    last_export_ = ledger.Times().back();
  }
  for (const auto& [table, segment] : pages.origins) {
    import_times_.emplace_back();
    if (table == indexer::PageInputs::Table::kFetches)
      import_times_.back() = ImportTimeOf(pages.segments[segment]);
  }
}

std::string ChangeDates::Serialize() const {
  return Pack(std::tie(ledger_inputs_, import_times_, last_export_, now_));
}

ChangeDates ChangeDates::Deserialize(std::string_view bytes) {
  ChangeDates dates;
  auto fields = std::tie(dates.ledger_inputs_, dates.import_times_, dates.last_export_, dates.now_);
  TakePlain(bytes, fields);
  return dates;
}

std::vector<JobInput> ChangeDates::Inputs(const ExportLedger& ledger, const indexer::PageInputs& pages) {
  std::vector<JobInput> inputs;
  if (!ledger.Times().empty())
    inputs.push_back({JobInput::Kind::kSorted, ledger.Table(), ExportMark::kJavaClass});
  inputs.insert(inputs.end(), pages.inputs.begin(), pages.inputs.end());
  return inputs;
}

std::optional<ExportMark> ChangeDates::MarkOf(const WatchedValues& values,
                                              const indexer::PageHistory& history,
                                              const CurrentPages::Verdict& verdict) const {
  const uint64_t fingerprint =
      verdict.IsCurrent() ? FingerprintOfRows(*verdict.page, verdict.is_duplicate) : 0;
  if (values.mark_ && values.mark_->fingerprint == fingerprint) return values.mark_;
  if (!values.mark_ && !verdict.IsCurrent()) {
    // What came before the ledger is known only from the crawl, where a signature outlives the body.
    const bool was_page = history.HasVersion() || (history.db && !history.db->signature.empty());
    if (last_export_ || !was_page) return std::nullopt;
  }
  const std::optional<int64_t> arrival = ArrivalOf(values, history, verdict);
  return ExportMark{fingerprint, arrival && arrival > last_export_ ? std::min(*arrival, now_) : now_};
}

std::optional<int64_t> ChangeDates::ArrivalOf(const WatchedValues& values,
                                              const indexer::PageHistory& history,
                                              const CurrentPages::Verdict& verdict) {
  const auto last_arrival = [&](auto counts) {
    std::optional<int64_t> last;
    for (const WatchedValues::Fetch& fetch : values.fetches_) {
      if (counts(fetch)) last = std::max(last.value_or(INT64_MIN), fetch.arrival);
    }
    return last;
  };
  const auto success_at = [&](int64_t time) {
    return last_arrival(
        [time](auto fetch) { return fetch.status == CrawlStatus::kFetchSuccess && fetch.time == time; });
  };
  const auto is_fetch = [](auto fetch) { return IsFetchStatus(fetch.status); };
  if (!verdict.page) {
    if (!history.IsGone() || (history.db && history.db->status == CrawlStatus::kDbOrphan))
      return std::nullopt;
    return last_arrival(is_fetch);
  }
  if (history.HasNoIndexAfter(verdict.page->fetched)) return std::nullopt;
  // The crawldb knows which fetch first brought these bytes.
  int64_t first = verdict.page->fetched;
  const std::optional<CrawlDatum>& db = history.db;
  if (verdict.IsCurrent() && db && success_at(db->modified_time) &&
      ToHex(db->signature) == verdict.page->data.content_metadata.Get(kSignatureKey)) {
    first = std::min(first, db->modified_time);
  }
  // But the page may have been away since.
  const bool was_away = last_arrival([first](auto fetch) {
                          return fetch.time > first && fetch.status >= CrawlStatus::kFetchRedirTemp &&
                                 fetch.status <= CrawlStatus::kFetchGone;
                        }).has_value();
  return was_away ? last_arrival(is_fetch) : success_at(first);
}

}  // namespace nuthatch
