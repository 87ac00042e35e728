#include "searcher/engine/bm25.h"

#include <algorithm>
#include <array>

#include "shard/lucene/impacts.h"
#include "shard/lucene/norms.h"

namespace nuthatch::searcher {
namespace {

constexpr auto kNormLengths = [] {
  std::array<float, 256> lengths{};
  for (size_t norm = 0; norm < lengths.size(); ++norm)
    lengths[norm] = static_cast<float>(shard::NormToLength(norm));
  return lengths;
}();

constexpr auto kOmittedNorms = [] {
  std::array<uint8_t, kLanes> norms{};
  norms.fill(shard::kOmittedNorm);
  return norms;
}();

class Bm25Matcher final : public Matcher {
 public:
  Bm25Matcher(const MatcherTraits& traits, MatcherPtr occurrences, const FieldLengths& lengths)
      : Matcher(traits), occurrences_(std::move(occurrences)), lengths_(lengths) {}

 private:
  uint64_t Fill(Cell cell, uint64_t among, float floor, float* values) override {
    const uint8_t* norms = nullptr;
    if (cell.level == Level::kRange) __builtin_prefetch(norms = lengths_.NormsFrom(cell.index * kLanes));
    // The least 1 / drag that reaches the floor, less a margin for rounding.
    const float weight = traits().weight;
    const bool has_floor = cell.level == Level::kWindow && floor > 0 && floor < weight;
    const Lanes& lanes =
        occurrences_->Bound(cell, among, has_floor ? 0.999F * floor / (weight - 0.999F * floor) : 0);
    if (cell.level == Level::kRange) {
      kernels.score_docs(lanes, norms, lengths_.inverse_norms(), traits().weight, values);
    } else if (lanes.mask != 0) {
      kernels.score_bounds(lanes, traits().weight, values);
    }
    return lanes.mask;
  }

  void Sift(uint32_t window, WindowDocs& found) override { occurrences_->Narrow(window, found); }

  float Settle(uint32_t doc) override {
    if (traits().certain) return Matcher::Settle(doc);
    const float freq = occurrences_->Score(doc);
    return freq == kNoMatch ? kNoMatch : Bm25Score(traits().weight, lengths_.InverseDrag(doc, freq));
  }

  MatcherPtr occurrences_;
  const FieldLengths& lengths_;
};

}  // namespace

FieldLengths::FieldLengths(const shard::FieldTerms& field, std::span<const uint8_t> norms, const Bm25& bm25)
    : field_(&field),
      bm25_(bm25),
      norms_(norms.empty() ? kOmittedNorms.data() : norms.data()),
      doc_mask_(norms.empty() ? 0 : UINT32_MAX),
      drag_per_grade_(Grading(field, norms).DragPerGrade(Drag::Of(bm25.k1, bm25.b, bm25.average_length))) {
  const auto [k1, b, idf, average_length] = bm25;
  // The steps are Lucene's, so that the rounding is too.
  for (size_t norm = 0; norm < kNormLengths.size(); ++norm) {
    inverse_norms_[norm] = 1 / (k1 * ((1 - b) + b * kNormLengths[norm] / average_length));
  }
  for (float& inverse : inverse_norms_) inverse = std::min(inverse, kGreatestInverse);
}

MatcherPtr MatchBm25(MatcherPtr occurrences, const FieldLengths& lengths, float weight) {
  if (!occurrences || occurrences->TakeWeight(weight)) return occurrences;
  MatcherTraits traits = occurrences->traits();
  traits.weight = weight;
  return std::make_unique<Bm25Matcher>(traits, std::move(occurrences), lengths);
}

}  // namespace nuthatch::searcher
