#include "searcher/engine/phrase.h"

#include <algorithm>

#include "searcher/engine/sloppy_phrase.h"

namespace nuthatch::searcher {
namespace {

// Keeps the `anchors` that have one of `positions` at `distance` from them.
void KeepFollowed(std::vector<uint32_t>& anchors, const std::vector<uint32_t>& positions, int64_t distance) {
  size_t kept = 0;
  for (size_t i = 0, j = 0; i < anchors.size() && j < positions.size();) {
    const int64_t wanted = anchors[i] + distance;
    const int64_t found = positions[j];
    anchors[kept] = anchors[i];
    kept += wanted == found ? 1 : 0;
    i += wanted <= found ? 1 : 0;
    j += found <= wanted ? 1 : 0;
  }
  anchors.resize(kept);
}

class PhraseMatcher final : public Matcher {
 public:
  PhraseMatcher(const MatcherTraits& traits, Matchers parts, std::vector<PlacedWord> words, int32_t slop,
                DeadlineWatch& deadline)
      : Matcher(traits),
        parts_(std::move(parts)),
        words_(std::move(words)),
        slop_(slop),
        deadline_(deadline) {
    for (size_t i = 0; i < words_.size(); ++i) {
      cursors_.push_back({.offset = words_[i].offset, .group = words_[i].group});
      rarest_first_.push_back(i);
    }
    std::sort(rarest_first_.begin(), rarest_first_.end(),
              [&](size_t a, size_t b) { return words_[a].occurrences < words_[b].occurrences; });
  }

 private:
  // A phrase occurs no more often than any part. With slop, each occurrence uses up a position of some word.
  uint64_t Fill(Cell cell, uint64_t among, float floor, float* values) override {
    if (cell.level == Level::kRange && parts_.size() > 1) among &= together_.docs[cell.index % kLanes];
    for (const MatcherPtr& part : parts_) {
      const Lanes& lanes = part->Bound(cell, among, 0);
      if ((among = lanes.mask) == 0) return 0;
      if (!traits().valued) continue;
      if (part == parts_[0]) {
        std::copy_n(lanes.values, kLanes, values);
      } else if (slop_ == 0) {
        kernels.lower(lanes, values);
      } else {
        kernels.add(lanes, 0, values);
      }
    }
    if (cell.level != Level::kWindow || parts_.size() < 2) return among;
    together_.ranges = floor > 0 ? among & kernels.at_least(values, floor) : among;
    together_.docs.fill(UINT64_MAX);
    for (const MatcherPtr& part : parts_) part->Narrow(cell.index, together_);
    return together_.ranges;
  }

  void Sift(uint32_t window, WindowDocs& found) override {
    if (parts_.size() < 2) return parts_[0]->Narrow(window, found);
    SiftEach(found, [&](uint32_t lane, uint64_t docs) { return docs & together_.docs[lane]; });
  }

  float Settle(uint32_t doc) override {
    WordCursor& anchor = cursors_[rarest_first_[0]];
    for (const size_t word : rarest_first_) {
      WordCursor& cursor = cursors_[word];
      ReadPositions(words_[word], doc, cursor.positions);
      if (slop_ == 0 && &cursor != &anchor) {
        KeepFollowed(anchor.positions, cursor.positions, int64_t{cursor.offset} - anchor.offset);
      }
      if (anchor.positions.empty()) return kNoMatch;
    }
    const float freq = slop_ == 0 ? static_cast<float>(anchor.positions.size())
                                  : SloppyFrequency(cursors_, slop_, deadline_);
    return freq == 0 ? kNoMatch : traits().valued ? freq : 0;
  }

  void ReadPositions(PlacedWord& word, uint32_t doc, std::vector<uint32_t>& positions) {
    positions.clear();
    for (TermPositions& form : word.forms) form.Append(static_cast<int32_t>(doc), positions);
    if (word.forms.size() > 1) std::sort(positions.begin(), positions.end());
    deadline_.Spend(std::ssize(positions) * std::ssize(words_) + shard::kBlockSize);
  }

  Matchers parts_;
  WindowDocs together_;  // The documents of the current window that have every part.
  std::vector<PlacedWord> words_;
  std::vector<WordCursor> cursors_;
  std::vector<size_t> rarest_first_;
  int32_t slop_;
  DeadlineWatch& deadline_;
};

}  // namespace

MatcherPtr MatchPhrase(Matchers parts, std::vector<PlacedWord> words, int32_t slop, DeadlineWatch& deadline) {
  if (std::erase(parts, nullptr) != 0) return nullptr;
  std::sort(parts.begin(), parts.end(),
            [](const MatcherPtr& a, const MatcherPtr& b) { return a->traits().cost < b->traits().cost; });
  MatcherTraits traits = parts[0]->traits();
  traits.certain = false;
  return std::make_unique<PhraseMatcher>(traits, std::move(parts), std::move(words), slop, deadline);
}

}  // namespace nuthatch::searcher
