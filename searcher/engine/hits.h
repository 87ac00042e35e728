#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "searcher/engine/engine.h"
#include "shard/segment_reader.h"

namespace nuthatch::searcher {

// A document's first value of a keyword field.
std::optional<std::string> KeywordOf(const shard::SegmentReader& segment, const std::string& field,
                                     uint32_t doc);

struct SegmentHit {
  Merit merit;
  uint32_t doc = 0;
  float score = 0;
};

// The best hits of one segment, which may come in any order. Compares keywords by their ordinals.
class SegmentHits {
 public:
  // Hits that score less than `floor` have already lost to other segments.
  SegmentHits(const shard::SegmentReader& segment, const SearchRequest& request, float floor);

  // The least score that can still win. Always 0 when sorting by value.
  float floor() const { return floor_; }

  // False if the document loses even with that score.
  bool MayWin(uint32_t doc, float score) const {
    if (!is_full_) return true;
    if (!request_.sort) return score > floor_ || CandidateOf(doc, score) > last_;
    return RankOf(SortValueOf(doc)) >= last_.merit && CandidateOf(doc, score) > last_;
  }

  void Add(uint32_t doc, float score);

  // Best first. Call once.
  std::vector<SegmentHit> Finish();

 private:
  // A hit as two numbers that order it. Greater is better.
  struct Candidate {
    uint64_t merit;
    uint64_t tie;  // Its low half is the document, inverted.
    float score;

    uint32_t doc() const { return ~static_cast<uint32_t>(tie); }
    bool operator>(const Candidate& other) const {
      return (__uint128_t{merit} << 64 | tie) > (__uint128_t{other.merit} << 64 | other.tie);
    }
  };

  // Greater is better.
  std::optional<int64_t> SortValueOf(uint32_t doc) const {
    const std::optional<int64_t> value = values_ == nullptr ? std::nullopt : values_->Get(doc);
    return value && !is_descending_ ? ~*value : value;
  }
  static uint64_t RankOf(std::optional<int64_t> value) { return value.value_or(INT64_MIN) ^ INT64_MIN; }

  Candidate CandidateOf(uint32_t doc, float score) const;
  Merit MeritOf(uint32_t doc, float score) const;
  void ReplaceWorst(const Candidate& candidate);
  void SortAndTrim();
  void SetLast(const Candidate& last);

  const SearchRequest& request_;
  size_t wanted_;
  bool is_descending_;
  const shard::NumericColumn* values_ = nullptr;
  const shard::KeywordColumn* ties_ = nullptr;
  const shard::KeywordColumn* keys_ = nullptr;
  std::vector<Candidate> hits_;  // Once full, and without a key limit, a heap with the worst on top.
  size_t trim_size_;
  float floor_;
  bool is_full_ = false;
  Candidate last_{};
};

// The best hits of the segments so far. Compares keywords as text.
class MergedHits {
 public:
  explicit MergedHits(const SearchRequest& request) : request_(request) {}

  // Segments come in order.
  void Add(int32_t number, const shard::SegmentReader& segment, const std::vector<SegmentHit>& hits);

  bool is_full() const;
  // As SegmentHits::floor.
  float floor() const { return is_full() && !hits_.empty() ? hits_.back().hit.merit.score : 0; }

  // Those from the request's offset on.
  std::vector<ScoredDoc> Page() const;

 private:
  struct Entry {
    SegmentHit hit;
    int32_t number;
    const shard::SegmentReader* segment;
  };

  const SearchRequest& request_;
  std::vector<Entry> hits_;
};

}  // namespace nuthatch::searcher
