#include "crawler/fetch/fetch_list.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/directory.h"
#include "base/strings.h"
#include "crawler/db/page_state.h"
#include "segment/layout.h"
#include "segment/records/crawl_datum.h"

namespace nuthatch {
namespace {

uint8_t HopsSoFar(std::string_view bytes) {
  if (!Mentions(bytes, kHopCountKey)) return 0;
  const auto datum = Decode<CrawlDatum>(bytes);
  if (datum.status != CrawlStatus::kDbUnfetched) return 0;
  return std::clamp(ValueOr<int32_t>(datum.metadata, kHopCountKey, 0), 0, 100);
}

}  // namespace

std::vector<std::string> FetchList::FilesOf(const std::string& segment) {
  RequireSegment(segment);
  const std::string table = JoinPath(segment, kCrawlGenerate);
  if (!Exists(table)) throw Error(fmt::format("segment {} has no fetch list ({})", segment, kCrawlGenerate));
  return PartFiles(table);
}

FetchList::FetchList(const std::string& segment) : files_(FilesOf(segment)) {
  ForEachRecord<CrawlDatum>(JoinPath(segment, kCrawlGenerate),
                            [this](std::string_view url, const CrawlDatum&) { taken_[StringHash()(url)]; });
  left_ = taken_.size();
}

std::optional<FetchRequest> FetchList::Next() {
  while (left_ > 0) {
    if (!part_ || !part_->Next()) {
      part_.emplace(files_.at(next_file_++), CrawlDatum::kJavaClass);
    } else if (!std::exchange(taken_[StringHash()(part_->Key())], true)) {
      --left_;
      return FetchRequest{.url = std::string(part_->Key()),
                          .datum = std::string(part_->Value()),
                          .redirects = HopsSoFar(part_->Value())};
    }
  }
  return std::nullopt;
}

void FetchList::MarkDone(std::string_view url) {
  bool& taken = taken_.try_emplace(StringHash()(url), true).first->second;
  if (!std::exchange(taken, true)) --left_;
}

bool FetchList::Take(std::string_view url) {
  const auto found = taken_.find(StringHash()(url));
  if (found == taken_.end() || found->second) return false;
  MarkDone(url);
  return true;
}

bool FetchList::Claim(std::string_view url) { return taken_.try_emplace(StringHash()(url), true).second; }

}  // namespace nuthatch
