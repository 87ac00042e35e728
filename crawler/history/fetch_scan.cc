#include "crawler/history/fetch_scan.h"

#include "base/directory.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr size_t kFetchesPerBatch = 512;

}  // namespace

FetchScan::FetchScan(FetchPart& part, const UrlRange& range, const std::string& from)
    : part_(&part), range_(&range), wanted_(range.Contains(from) ? from : range.SkipFrom(from)) {
  ReadBatch();
}

FetchScan::Fetch FetchScan::Take() {
  Fetch fetch = std::move(batch_.front());
  batch_.pop_front();
  if (batch_.empty()) ReadBatch();
  return fetch;
}

void FetchScan::ReadBatch() {
  if (!wanted_) return;
  if (!part_->index) part_->index.emplace(ParentPath(part_->file));
  PartReader reader(part_->file, CrawlDatum::kJavaClass);
  const auto skip_ahead = [&] {
    const uint64_t start = part_->index->ScanStart(*wanted_);
    if (start >= reader.Position()) reader.Seek(start);
  };
  for (skip_ahead(); reader.Next();) {
    const std::string_view url = reader.Key();
    if (url < *wanted_) continue;
    if (!range_->Contains(url)) {
      wanted_ = range_->SkipFrom(url);
      if (!wanted_) return;
      skip_ahead();
    } else if (batch_.size() >= kFetchesPerBatch && url != batch_.back().url) {
      wanted_ = url;
      return;
    } else if (Fetch fetch{std::string(url), reader.Read<CrawlDatum>()}; IsFetchStatus(fetch.datum.status)) {
      batch_.push_back(std::move(fetch));
    }
  }
  wanted_.reset();
}

}  // namespace nuthatch
