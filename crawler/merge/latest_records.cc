#include "crawler/merge/latest_records.h"

#include <algorithm>

#include "segment/records/parse.h"

namespace nuthatch {
namespace {

bool IsSuccess(CrawlStatus status) { return status == CrawlStatus::kFetchSuccess; }
bool IsNoSuccess(CrawlStatus status) { return !IsSuccess(status); }

}  // namespace

void LatestRecords::LastSegment::Add(size_t from, std::string_view bytes) {
  if (from < segment) return;
  if (std::exchange(segment, from) < from) records.clear();
  records.emplace_back(bytes);
}

const LatestRecords::Fetch* LatestRecords::LastFetch(bool (*wanted)(CrawlStatus),
                                                     const Source* source) const {
  const Fetch* last = nullptr;
  for (const Fetch& fetch : fetches_) {
    if (!wanted(fetch.status) || (source != nullptr && fetch.source != *source)) continue;
    if (last == nullptr || fetch.time >= last->time) last = &fetch;
  }
  return last;
}

void LatestRecords::AddData(const Source& source, std::string_view bytes) {
  const Fetch* fetch = LastFetch(IsSuccess, &source);
  const bool is_whole =
      fetch != nullptr && (fetches_.size() == 1 || Decode<ParseData>(bytes).status.Succeeded());
  const std::tuple rank(is_whole, fetch != nullptr ? fetch->time : 0, source.first);
  if (version_ && rank < version_rank_) return;
  version_ = source;
  version_rank_ = rank;
  Kept(MergedTable::kData) = {std::string(bytes)};
}

// Without a parse to go by, the version is the last success's, or else the last reply's.
void LatestRecords::SettleVersion() {
  if (version_) return;
  const Fetch* fetch = LastFetch(IsSuccess);
  if (fetch == nullptr) fetch = LastFetch(IsGoneOrMoved);
  if (fetch != nullptr) version_ = fetch->source;
}

bool LatestRecords::Wants(MergedTable table, const Source& source) {
  if (table != MergedTable::kText && table != MergedTable::kBodies) return true;
  SettleVersion();
  return !version_ || source == *version_;
}

void LatestRecords::Add(MergedTable table, const Source& source, std::string_view bytes) {
  if (table == MergedTable::kData) return AddData(source, bytes);
  if (table == MergedTable::kFetchList) return listed_.Add(source.first, bytes);
  if (table == MergedTable::kText || table == MergedTable::kBodies) {
    Kept(table) = {std::string(bytes)};
    return;
  }
  const CrawlDatum datum = CrawlDatum::Peek(bytes);
  if (datum.status == CrawlStatus::kLinked) {
    (table == MergedTable::kFetches ? redirects_here_ : links_here_).Add(source.first, bytes);
  } else if (table == MergedTable::kFetches) {
    fetches_.push_back({datum.fetch_time, datum.status, source, std::string(bytes)});
  } else if (Wants(MergedTable::kText, source)) {
    Kept(table).emplace_back(bytes);
  }
}

std::array<std::vector<std::string>, kMergedTables> LatestRecords::Take() {
  SettleVersion();
  const Fetch* last = nullptr;
  for (const Fetch* fetch : {version_ ? LastFetch(IsSuccess, &*version_) : nullptr, LastFetch(IsGoneOrMoved),
                             LastFetch(IsNoSuccess)}) {
    if (fetch == nullptr || (last != nullptr && fetch->time <= last->time)) continue;
    Kept(MergedTable::kFetches).push_back((last = fetch)->bytes);
  }
  const auto keep = [this](MergedTable table, std::vector<std::string>& records) {
    std::move(records.begin(), records.end(), std::back_inserter(Kept(table)));
  };
  keep(MergedTable::kFetches, redirects_here_.records);
  keep(MergedTable::kParseDatums, links_here_.records);
  if (!listed_.records.empty()) Kept(MergedTable::kFetchList) = {listed_.records.back()};
  return std::move(kept_);
}

}  // namespace nuthatch
