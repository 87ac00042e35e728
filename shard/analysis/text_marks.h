#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::shard {

// Marks lead from a term's position to its place in the stored text, so that a snippet reads only a small
// part of a long page. Layout: the byte offsets of positions 64, 128, ..., each 4 bytes, little-endian.
inline constexpr uint32_t kPositionsPerMark = 64;

// Call with each token of a text in turn. `marks` stays empty for a short text.
inline void AddTextMark(const Token& token, std::string& marks) {
  if (token.position % kPositionsPerMark != 0 || token.position == 0 || token.kind == TokenKind::kPair)
    return;
  AppendLittleEndian(marks, token.begin);
}

// Where position `mark * kPositionsPerMark` begins; UINT32_MAX if the text ends before it.
inline uint32_t TextMarkOffset(std::string_view marks, size_t mark) {
  if (mark == 0) return 0;
  if (mark > marks.size() / 4) return UINT32_MAX;
  return LoadLittleEndian<uint32_t>(&marks[(mark - 1) * 4]);
}

}  // namespace nuthatch::shard
