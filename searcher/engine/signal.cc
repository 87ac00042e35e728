#include "searcher/engine/signal.h"

#include <algorithm>

namespace nuthatch::searcher {
namespace {

float LinkShare(float link, float pivot) { return link > 0 ? link / (link + pivot) : 0; }

class SignalMatcher final : public Matcher {
 public:
  SignalMatcher(const MatcherTraits& traits, MatcherPtr child, const SignalReader& signal, float factor,
                float addition)
      : Matcher(traits), child_(std::move(child)), signal_(signal), factor_(factor), addition_(addition) {}

 private:
  uint64_t Fill(Cell cell, uint64_t among, float floor, float* values) override {
    const float most = cell.level == Level::kZone ? 1 : SignalCeilings(cell)[cell.index % kLanes];
    const Lanes& lanes = child_->Bound(cell, among, (floor - addition_ * most) / (1 + factor_ * most));
    if (lanes.mask == 0) return 0;
    float* signals = cell.level == Level::kZone     ? &window_signals_[cell.index * kLanes]
                     : cell.level == Level::kWindow ? range_signals_
                                                    : doc_signals_;
    signal_.Bound(cell, lanes.mask, signals);
    ForEachLane(lanes.mask, [&](uint32_t lane) { values[lane] = Apply(lanes.values[lane], signals[lane]); });
    return lanes.mask;
  }

  void Sift(uint32_t window, WindowDocs& found) override { child_->Narrow(window, found); }

  float Settle(uint32_t doc) override {
    const float score = child_->Score(doc);
    return score == kNoMatch ? kNoMatch : Apply(score, doc_signals_[doc % kLanes]);
  }

  // Those of the cell and its siblings.
  const float* SignalCeilings(Cell cell) const {
    return cell.level == Level::kRange ? range_signals_ : &window_signals_[cell.index - cell.index % kLanes];
  }

  float Apply(float score, float signal) const { return score * (1 + factor_ * signal) + addition_ * signal; }

  MatcherPtr child_;
  SignalReader signal_;
  float factor_;
  float addition_;
  std::vector<float> window_signals_ = std::vector<float>(CellCount(traits().max_doc, kZoneShift) * kLanes);
  float range_signals_[kLanes] = {};
  float doc_signals_[kLanes] = {};
};

}  // namespace

SignalReader::SignalReader(const SignalPlan& plan, const SearchedSegment& segment)
    : segment_(&segment), recency_(std::get_if<RecencySignal>(&plan.signal)) {
  if (recency_ != nullptr) {
    dates_ = segment.reader().Numbers(recency_->field);
  } else {
    links_ = segment.reader().link_scores();
    pivot_ = std::get<LinkSignal>(plan.signal).pivot;
  }
}

float SignalReader::Of(uint32_t doc) const {
  if (!links_.empty()) return LinkShare(links_[doc], pivot_);
  const std::optional<int64_t> date = dates_ == nullptr ? std::nullopt : dates_->Get(doc);
  if (!date) return 0;
  const double age = static_cast<double>(recency_->now) - static_cast<double>(*date);
  const auto half_life = static_cast<double>(recency_->half_life);
  return age > 0 ? static_cast<float>(half_life / (half_life + age)) : 1;
}

void SignalReader::Bound(Cell cell, uint64_t mask, float* values) const {
  const uint32_t first = cell.index * kLanes;
  if (cell.level == Level::kRange) {
    ForEachLane(mask, [&](uint32_t lane) { values[lane] = Of(first + lane); });
  } else if (links_.empty()) {
    std::fill_n(values, kLanes, 1);
  } else {
    const SearchedSegment::LinkCeilings& ceilings = segment_->link_ceilings();
    const float* links = (cell.level == Level::kZone ? ceilings.windows : ceilings.ranges).data() + first;
    ForEachLane(mask, [&](uint32_t lane) { values[lane] = LinkShare(links[lane], pivot_); });
  }
}

MatcherPtr MatchWithSignal(MatcherPtr child, const SignalReader& signal, float factor, float addition) {
  if (!child || signal.empty()) return child;
  MatcherTraits traits = child->traits();
  traits.valued = true;
  traits.weight += addition;
  return std::make_unique<SignalMatcher>(traits, std::move(child), signal, factor, addition);
}

}  // namespace nuthatch::searcher
