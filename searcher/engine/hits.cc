#include "searcher/engine/hits.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>

namespace nuthatch::searcher {
namespace {

// Trimming by key needs a full sort, which is not worth doing for fewer new hits.
constexpr size_t kMinHitsBetweenKeyTrims = 64;

size_t HitsWanted(const SearchRequest& request) { return size_t{0} + request.offset + request.count; }

}  // namespace

std::optional<std::string> KeywordOf(const shard::SegmentReader& segment, const std::string& field,
                                     uint32_t doc) {
  const shard::KeywordColumn* column = segment.Keywords(field);
  const std::optional<int64_t> ordinal = column == nullptr ? std::nullopt : column->ordinals.Get(doc);
  return ordinal ? std::optional(column->dictionary.At(*ordinal)) : std::nullopt;
}

SegmentHits::SegmentHits(const shard::SegmentReader& segment, const SearchRequest& request, float floor)
    : request_(request),
      wanted_(HitsWanted(request)),
      is_descending_(request.sort && request.sort->descending),
      trim_size_(wanted_),
      floor_(floor) {
  if (request.sort) values_ = segment.Numbers(request.sort->field);
  if (!request.tie_field.empty()) ties_ = segment.Keywords(request.tie_field);
  if (request.key_limit) keys_ = segment.Keywords(request.key_limit->field);
  hits_.reserve(std::min<size_t>(2 * wanted_, segment.max_doc()));
}

Merit SegmentHits::MeritOf(uint32_t doc, float score) const {
  return request_.sort ? Merit{0, SortValueOf(doc)} : Merit{score};
}

SegmentHits::Candidate SegmentHits::CandidateOf(uint32_t doc, float score) const {
  const std::optional<int64_t> ordinal = ties_ == nullptr ? std::nullopt : ties_->ordinals.Get(doc);
  const uint64_t tie = (ordinal ? uint64_t{INT32_MAX} - (*ordinal & INT32_MAX) : 0) << 32 | ~doc;
  // Scores are not negative, so their bits are in order.
  if (!request_.sort) return {std::bit_cast<uint32_t>(score), tie, score};
  const std::optional<int64_t> value = SortValueOf(doc);
  return {RankOf(value), value ? tie | uint64_t{1} << 63 : tie, score};
}

void SegmentHits::Add(uint32_t doc, float score) {
  if (!(score >= floor_)) return;
  const Candidate candidate = CandidateOf(doc, score);
  if (is_full_ && !(candidate > last_)) return;
  if (is_full_ && keys_ == nullptr) return ReplaceWorst(candidate);
  hits_.push_back(candidate);
  if (hits_.size() < trim_size_) return;
  if (keys_ != nullptr) return SortAndTrim();
  std::make_heap(hits_.begin(), hits_.end(), std::greater<>());
  SetLast(hits_.front());
}

void SegmentHits::ReplaceWorst(const Candidate& candidate) {
  size_t hole = 0;
  for (size_t child = 1; child < hits_.size(); child = 2 * hole + 1) {
    child += child + 1 < hits_.size() && hits_[child] > hits_[child + 1] ? 1 : 0;
    if (hits_[child] > candidate) break;
    hits_[hole] = hits_[child];
    hole = child;
  }
  hits_[hole] = candidate;
  SetLast(hits_.front());
}

void SegmentHits::SetLast(const Candidate& last) {
  is_full_ = true;
  last_ = last;
  if (!request_.sort) floor_ = last.score;
}

void SegmentHits::SortAndTrim() {
  std::sort(hits_.begin(), hits_.end(), std::greater<>());
  if (keys_ == nullptr) return;
  LimitEachKey(hits_, request_.key_limit->limit,
               [&](const Candidate& hit) { return keys_->ordinals.Get(hit.doc()); });
  if (hits_.size() >= wanted_) {
    hits_.resize(wanted_);
    SetLast(hits_.back());
  }
  trim_size_ = hits_.size() + std::max(wanted_ / 4, kMinHitsBetweenKeyTrims);
}

std::vector<SegmentHit> SegmentHits::Finish() {
  SortAndTrim();
  std::vector<SegmentHit> hits;
  hits.reserve(hits_.size());
  for (const Candidate& hit : hits_) hits.push_back({MeritOf(hit.doc(), hit.score), hit.doc(), hit.score});
  return hits;
}

void MergedHits::Add(int32_t number, const shard::SegmentReader& segment,
                     const std::vector<SegmentHit>& hits) {
  const ptrdiff_t earlier = std::ssize(hits_);
  hits_.reserve(hits_.size() + hits.size());
  for (const SegmentHit& hit : hits) hits_.push_back({hit, number, &segment});
  if (earlier == 0 || hits.empty()) return;

  const std::string& tie_field = request_.tie_field;
  std::inplace_merge(hits_.begin(), hits_.begin() + earlier, hits_.end(),
                     [&](const Entry& a, const Entry& b) {
                       if (a.hit.merit != b.hit.merit || tie_field.empty()) return a.hit.merit > b.hit.merit;
                       return WinsTie(KeywordOf(*a.segment, tie_field, a.hit.doc),
                                      KeywordOf(*b.segment, tie_field, b.hit.doc));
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
    page.push_back(
        {{hits_[i].number, static_cast<int32_t>(hits_[i].hit.doc)}, hits_[i].hit.score, hits_[i].hit.merit});
  }
  return page;
}

}  // namespace nuthatch::searcher
