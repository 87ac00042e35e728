#include "searcher/expansion/edit_distance.h"

#include <algorithm>

#include "base/utf8.h"

namespace nuthatch::searcher {
namespace {

constexpr int kTooFar = EditDistance::kMaxEdits + 1;

}  // namespace

EditDistance::EditDistance(std::string_view word, int max_edits)
    : word_(CodePoints(word)), max_edits_(max_edits), rows_{{kTooFar, kTooFar, 0, 1, 2}} {}

int EditDistance::To(std::string_view term) {
  next_possible_.clear();
  size_t length = 0;
  for (size_t offset = 0; offset < term.size(); ++length) {
    const size_t begin = offset;
    const char32_t code = NextCodePoint(term, offset);
    if (length < prefix_.size() && prefix_[length] == code) continue;
    prefix_.resize(length);
    rows_.resize(length + 1);
    if (!Extend(code)) {
      FindNextPossible(term.substr(0, begin), code);
      return kTooFar;
    }
  }
  return Cell(static_cast<int>(length), static_cast<int>(word_.size()));
}

int EditDistance::Cell(int row, int column) const {
  const int index = column - row + kMaxEdits;
  return index < 0 || index > 2 * kMaxEdits ? kTooFar : rows_[row][index];
}

// Adds a character to the prefix, unless no term that begins so can be near enough.
bool EditDistance::Extend(char32_t code) {
  const int row = static_cast<int>(rows_.size());
  rows_.emplace_back().fill(kTooFar);
  const int last_column = std::min(row + kMaxEdits, static_cast<int>(word_.size()));
  int least = kTooFar;
  for (int column = std::max(row - kMaxEdits, 0); column <= last_column; ++column) {
    int edits = Cell(row - 1, column) + 1;
    if (column > 0) {
      edits = std::min(
          {edits, Cell(row, column - 1) + 1, Cell(row - 1, column - 1) + (word_[column - 1] != code)});
    }
    if (row > 1 && column > 1 && word_[column - 2] == code && word_[column - 1] == prefix_.back()) {
      edits = std::min(edits, Cell(row - 2, column - 2) + 1);
    }
    rows_.back()[column - row + kMaxEdits] = static_cast<uint8_t>(std::min(edits, kTooFar));
    least = std::min(least, edits);
  }
  if (least > max_edits_) {
    rows_.pop_back();
    return false;
  }
  prefix_ += code;
  return true;
}

// Where one character failed, so does any other that the word lacks at about that place.
void EditDistance::FindNextPossible(std::string_view prefix, char32_t failed) {
  constexpr char32_t kNone = 0x110000;
  char32_t next = kNone;
  const size_t end = std::min(prefix_.size() + kMaxEdits + 1, word_.size());
  for (size_t i = prefix_.size() - std::min<size_t>(prefix_.size(), kMaxEdits); i < end; ++i) {
    if (word_[i] > failed) next = std::min(next, word_[i]);
  }
  next_possible_ = prefix;
  if (next == kNone) {
    next_possible_ += '\xFF';  // Above every byte of UTF-8.
  } else {
    AppendCodePoint(next, next_possible_);
  }
}

}  // namespace nuthatch::searcher
