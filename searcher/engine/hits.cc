#include "searcher/engine/hits.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace nuthatch::searcher {
namespace {

// Trimming by key needs a full sort, which is not worth doing for fewer new hits.
constexpr size_t kMinHitsBetweenKeyTrims = 64;

size_t HitsWanted(const SearchRequest& request) { return size_t{0} + request.offset + request.count; }

std::optional<std::string> KeywordOf(const shard::SegmentReader& segment, const std::string& field, uint32_t doc) {
  const shard::KeywordColumn* column = segment.Keywords(field);
  const std::optional<int64_t> ordinal = column == nullptr ? std::nullopt : column->ordinals.Get(doc);
  return ordinal ? std::optional(column->dictionary.At(*ordinal)) : std::nullopt;
}

// The lesser value wins a tie, and any value wins over none.
template <typename Value>
bool WinsTie(const std::optional<Value>& a, const std::optional<Value>& b) {
  return a && (!b || *a < *b);
}

// Keeps the first `limit` hits of each key, and all that have none.
template <typename Hit, typename KeyOf>
void LimitEachKey(std::vector<Hit>& hits, int32_t limit, KeyOf key_of) {
  std::map<decltype(key_of(hits[0])), int32_t> counts;
  size_t kept = 0;
  for (const Hit& hit : hits) {
    const auto key = key_of(hit);
    if (!key || ++counts[key] <= limit) hits[kept++] = hit;
  }
  hits.resize(kept);
}

}  // namespace

SegmentHits::SegmentHits(const shard::SegmentReader& segment, const SearchRequest& request, float floor)
    : request_(request), wanted_(HitsWanted(request)), trim_size_(wanted_), floor_(floor) {
  if (request.sort) values_ = segment.Numbers(request.sort->field);
  if (!request.tie_field.empty()) ties_ = segment.Keywords(request.tie_field);
  if (request.key_limit) keys_ = segment.Keywords(request.key_limit->field);
  hits_.reserve(std::min<size_t>(2 * wanted_, segment.max_doc()));
}

SegmentHit SegmentHits::HitOf(uint32_t doc, float score) const {
  if (!request_.sort) return {{score}, doc, score};
  std::optional<int64_t> value = values_ == nullptr ? std::nullopt : values_->Get(doc);
  if (value && !request_.sort->descending) value = ~*value;
  return {{0, value}, doc, score};
}

bool SegmentHits::Precedes(const SegmentHit& a, const SegmentHit& b) const {
  if (a.merit.score != b.merit.score) return a.merit.score > b.merit.score;
  if (a.merit.value != b.merit.value) return a.merit.value > b.merit.value;
  if (ties_ != nullptr) {
    const std::optional<int64_t> first = ties_->ordinals.Get(a.doc);
    const std::optional<int64_t> second = ties_->ordinals.Get(b.doc);
    if (first != second) return WinsTie(first, second);
  }
  return a.doc < b.doc;
}

void SegmentHits::Add(uint32_t doc, float score) {
  if (!(score >= floor_)) return;
  const SegmentHit hit = HitOf(doc, score);
  if (is_full_ && !Precedes(hit, last_)) return;
  hits_.push_back(hit);
  if (hits_.size() >= trim_size_) Trim(keys_ != nullptr);
}

void SegmentHits::Trim(bool sorted) {
  const auto precedes = [this](const SegmentHit& a, const SegmentHit& b) { return Precedes(a, b); };
  if (sorted) {
    std::sort(hits_.begin(), hits_.end(), precedes);
  } else {
    std::nth_element(hits_.begin(), hits_.begin() + static_cast<ptrdiff_t>(wanted_ - 1), hits_.end(), precedes);
  }
  if (keys_ != nullptr) {
    LimitEachKey(hits_, request_.key_limit->limit, [&](const SegmentHit& hit) { return keys_->ordinals.Get(hit.doc); });
  }
  if (hits_.size() >= wanted_) {
    hits_.resize(wanted_);
    is_full_ = true;
    last_ = hits_.back();
    floor_ = last_.merit.score;
  }
  trim_size_ = hits_.size() + std::max(wanted_ / 4, keys_ != nullptr ? kMinHitsBetweenKeyTrims : 1);
}

std::vector<SegmentHit> SegmentHits::Finish() {
  Trim(true);
  return std::move(hits_);
}

void MergedHits::Add(int32_t number, const shard::SegmentReader& segment, const std::vector<SegmentHit>& hits) {
  const ptrdiff_t earlier = std::ssize(hits_);
  hits_.reserve(hits_.size() + hits.size());
  for (const SegmentHit& hit : hits) hits_.push_back({hit, number, &segment});
  if (earlier == 0 || hits.empty()) return;

  const std::string& tie_field = request_.tie_field;
  std::inplace_merge(hits_.begin(), hits_.begin() + earlier, hits_.end(), [&](const Entry& a, const Entry& b) {
    if (a.hit.merit != b.hit.merit || tie_field.empty()) return a.hit.merit > b.hit.merit;
    return WinsTie(KeywordOf(*a.segment, tie_field, a.hit.doc), KeywordOf(*b.segment, tie_field, b.hit.doc));
  });
  if (const std::optional<KeyLimit>& limit = request_.key_limit) {
    LimitEachKey(hits_, limit->limit,
                 [&](const Entry& entry) { return KeywordOf(*entry.segment, limit->field, entry.hit.doc); });
  }
  if (is_full()) hits_.resize(HitsWanted(request_));
}

bool MergedHits::is_full() const { return hits_.size() >= HitsWanted(request_); }

std::vector<ScoredDoc> MergedHits::Page() const {
  std::vector<ScoredDoc> page;
  page.reserve(hits_.size());
  for (size_t i = request_.offset; i < hits_.size(); ++i) {
    page.push_back({{hits_[i].number, static_cast<int32_t>(hits_[i].hit.doc)}, hits_[i].hit.score});
  }
  return page;
}

}  // namespace nuthatch::searcher
