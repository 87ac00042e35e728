#include "crawler/db/link_sum.h"

#include <algorithm>

#include "base/clock.h"
#include "crawler/db/page_state.h"
#include "crawler/db/schedule.h"
#include "crawler/db/sort_keys.h"

namespace nuthatch {
namespace {

enum LinkMark : uint8_t {
  kRepeatedLink = 1,
  kLinkOfSeed = 2,
  kLinkOfSitemap = 4,
  kCrawledLink = 8,
  kDirectLink = 16
};

constexpr size_t kPackedLinkBytes = 7;

std::string PackMetadata(WritableMap metadata) {
  const auto take = [&](std::string_view key) {
    const bool has = metadata.Has(key);
    metadata.Erase(key);
    return has;
  };
  const int depth = std::clamp<int>(ValueOr<int32_t>(metadata, kDepthKey, UINT16_MAX), 1, UINT16_MAX);
  take(kDepthKey);
  take(kGenerateTimeKey);
  std::string packed;
  DataOutput out(packed);
  out.Byte((take(kRepeatedLinkKey) ? kRepeatedLink : 0) | (take(kSeedKey) ? kLinkOfSeed : 0) |
           (take(kSitemapKey) ? kLinkOfSitemap : 0) | (take(kImportedKey) ? 0 : kCrawledLink) |
           (take(kHopKey) ? 0 : kDirectLink));
  out.Short(depth);
  if (!metadata.Empty()) metadata.WriteFlagged(out);
  return packed;
}

// A `lastmod` is often a bare date, so one that has moved on may be up to a day short of the change.
bool HasChangedSinceFetch(const CrawlDatum& datum, int64_t listed_time, bool was_just_fetched) {
  const int64_t attempt = Schedule::LastAttempt(datum).value_or(INT64_MAX);
  const int64_t earlier = ValueOr<int64_t>(datum.metadata, kListedTimeKey, 0);
  if (listed_time <= earlier) return false;
  return listed_time + (earlier > 0 && !was_just_fetched ? kSecondsPerDay * 1000 : 0) > attempt;
}

}  // namespace

void LinkPacker::Append(const CrawlDatum& datum, std::string_view bytes, std::string& out) {
  static const size_t metadata_start = Encode(CrawlDatum()).size() - 2;
  if (const std::string_view metadata = bytes.substr(std::min(metadata_start, bytes.size()));
      last_packed_.empty() || metadata != last_metadata_) {
    last_packed_ = PackMetadata(Decode<CrawlDatum>(bytes).metadata);
    last_metadata_ = metadata;
  }
  AppendBigEndian(out, ScoreRank(datum.score));
  out += last_packed_;
}

void LinkSum::Add(std::string_view packed, int64_t max_links) {
  DataInput in(packed);
  const float score = ScoreOfRank(in.Int());
  const uint8_t marks = in.Byte();
  marks_ |= marks;
  depth_ = std::min(depth_, in.Short());
  if (packed.size() > kPackedLinkBytes) {
    WritableMap metadata = WritableMap::ReadFlagged(in);
    listed_time_ = std::max(listed_time_, ValueOr<int64_t>(metadata, kListedTimeKey, 0));
    hops_ = std::max(hops_, ValueOr<int32_t>(metadata, kHopCountKey, 0));
    if (count_ == 0) metadata_ = std::move(metadata);
  }
  if (++count_ > max_links) return;
  all_ += score;
  if ((marks & kRepeatedLink) == 0) new_ones_ += score;
}

WritableMap LinkSum::NewMetadata() const {
  WritableMap metadata = metadata_;
  if (depth_ < UINT16_MAX) metadata.Set(kDepthKey, int32_t{depth_});
  if ((marks_ & kDirectLink) == 0) metadata.Set(kHopKey, std::string());
  if ((marks_ & kCrawledLink) == 0) metadata.Set(kImportedKey, std::string());
  return metadata;
}

bool LinkSum::MayMark(std::string_view bytes) const {
  return depth_ < UINT16_MAX || listed_time_ > 0 || hops_ > 0 ||
         (marks_ & (kLinkOfSeed | kLinkOfSitemap)) != 0 || (count_ > 0 && Mentions(bytes, kImportedKey));
}

void LinkSum::Mark(CrawlDatum& datum, bool was_just_fetched, bool depth_matters) const {
  WritableMap& metadata = datum.metadata;
  // A URL that is known as a page stays one.
  if ((marks_ & kLinkOfSitemap) != 0 && datum.signature.empty() && !metadata.Has(kSeedKey))
    metadata.Set(kSitemapKey, std::string());
  if ((marks_ & kLinkOfSeed) != 0) metadata.Set(kSeedKey, std::string());
  if ((marks_ & kDirectLink) != 0) metadata.Erase(kHopKey);
  if (hops_ > 0 && !was_just_fetched) metadata.Set(kHopCountKey, hops_);
  if ((marks_ & kCrawledLink) != 0 && metadata.Has(kImportedKey)) {
    metadata.Erase(kImportedKey);
    if (depth_ < UINT16_MAX) metadata.Set(kDepthKey, int32_t{depth_});
  }
  if (depth_ < DepthOf(datum)) {
    metadata.Set(kDepthKey, int32_t{depth_});
    if (depth_matters && IsPage(datum)) {
      EraseValidators(metadata);
      metadata.Set(kStaleKey, std::string());
    }
  }
  if (listed_time_ <= 0) return;
  if (HasChangedSinceFetch(datum, listed_time_, was_just_fetched)) metadata.Set(kStaleKey, std::string());
  metadata.Set(kListedTimeKey, std::max(listed_time_, ValueOr<int64_t>(metadata, kListedTimeKey, 0)));
}

}  // namespace nuthatch
