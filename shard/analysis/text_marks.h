#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shard/analysis/tokenizer.h"

namespace nuthatch::shard {

// Marks lead from a term's position to its place in the stored text, so that a snippet reads only a small
// part of a long page. Layout: the byte offsets of positions 256, 512, ..., each 4 bytes, little-endian.
inline constexpr uint32_t kPositionsPerMark = 256;

// Call with each token of a text in turn. `marks` stays empty for a short text.
inline void AddTextMark(const Token& token, std::string& marks) {
  if (token.position % kPositionsPerMark != 0 || token.position == 0 || token.kind == TokenKind::kPair)
    return;
  for (int shift = 0; shift < 32; shift += 8) marks.push_back(static_cast<char>(token.begin >> shift));
}

// Where position `mark * kPositionsPerMark` begins; UINT32_MAX if the text ends before it.
inline uint32_t TextMarkOffset(std::string_view marks, size_t mark) {
  if (mark == 0) return 0;
  if (mark > marks.size() / 4) return UINT32_MAX;
  uint32_t offset = 0;
  for (size_t i = 1; i <= 4; ++i) offset = offset << 8 | static_cast<uint8_t>(marks[mark * 4 - i]);
  return offset;
}

}  // namespace nuthatch::shard
