#include "searcher/engine/sloppy_phrase.h"

#include <algorithm>

namespace nuthatch::searcher {
namespace {

// Where the phrase would start if this word stood in its place.
int64_t ImpliedStart(const WordCursor& word) { return int64_t{word.positions[word.index]} - word.offset; }

// Slides a span that holds every word over the document, always moving the word that lags most.
class SpanSlider {
 public:
  SpanSlider(std::span<WordCursor> words, DeadlineWatch& deadline) : words_(words), deadline_(deadline) {}

  float Frequency(int32_t slop) {
    float freq = 0;
    for (bool more = Start(); more;) {
      WordCursor& last = *Laggard(nullptr);
      const int64_t second_last = ImpliedStart(*Laggard(&last));
      int64_t distance = front_ - ImpliedStart(last);
      while ((more = Move(last) && Separate(&last)) && ImpliedStart(last) <= second_last) {
        distance = std::min(distance, front_ - ImpliedStart(last));
      }
      if (distance <= slop) freq += 1 / (1 + static_cast<float>(distance));
    }
    return freq;
  }

 private:
  // Equal words start on successive positions.
  bool Start() {
    for (auto word = words_.begin(); word != words_.end(); ++word) {
      word->index = std::count_if(words_.begin(), word,
                                  [&](const WordCursor& each) { return each.group == word->group; });
      if (word->index >= word->positions.size()) return false;
      front_ = std::max(front_, ImpliedStart(*word));
    }
    return true;
  }

  WordCursor* Laggard(const WordCursor* except) const {
    WordCursor* laggard = nullptr;
    for (WordCursor& word : words_) {
      if (&word != except && (laggard == nullptr || ImpliedStart(word) < ImpliedStart(*laggard)))
        laggard = &word;
    }
    return laggard;
  }

  bool Move(WordCursor& word) {
    deadline_.Spend(std::ssize(words_));  // Each move is followed by a look at every word.
    if (++word.index == word.positions.size()) return false;
    front_ = std::max(front_, ImpliedStart(word));
    return true;
  }

  // While the word just moved sits on an equal one, the later of the two in the phrase moves on.
  bool Separate(WordCursor* moved) {
    while (true) {
      const auto twin = std::find_if(words_.begin(), words_.end(), [&](const WordCursor& each) {
        return &each != moved && each.group == moved->group && each.index == moved->index;
      });
      if (twin == words_.end()) return true;
      moved = std::max(moved, &*twin);
      if (!Move(*moved)) return false;
    }
  }

  std::span<WordCursor> words_;
  DeadlineWatch& deadline_;
  int64_t front_ = INT64_MIN;
};

}  // namespace

float SloppyFrequency(std::span<WordCursor> words, int32_t slop, DeadlineWatch& deadline) {
  return SpanSlider(words, deadline).Frequency(slop);
}

}  // namespace nuthatch::searcher
