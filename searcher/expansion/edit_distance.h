#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch::searcher {

// Measures terms against one word, in insertions, deletions, replacements and swaps of neighbours. Terms
// in sorted order share prefixes, and so share work.
class EditDistance {
 public:
  static constexpr int kMaxEdits = 2;

  EditDistance(std::string_view word, int max_edits);

  // The distance, or some number over max_edits.
  int To(std::string_view term);

  // After To: no later term that sorts below this is near enough. Empty if the very next one may be.
  [[nodiscard]] const std::string& NextPossible() const { return next_possible_; }

 private:
  // Row i holds the distances from the term's first i characters to the word's first i-2, ..., i+2. Cells
  // further from the diagonal always exceed kMaxEdits.
  using Row = std::array<uint8_t, 2 * kMaxEdits + 1>;

  [[nodiscard]] int Cell(int row, int column) const;
  bool Extend(char32_t code);
  void FindNextPossible(std::string_view prefix, char32_t failed);

  std::u32string word_;
  int max_edits_;
  std::u32string prefix_;
  std::vector<Row> rows_;  // One more than the characters of `prefix_`.
  std::string next_possible_;
};

}  // namespace nuthatch::searcher
