#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch::shard {

// Marks lead from a position in the postings to the place in the stored content, so that a snippet needs
// only a small part of a long page. They are stored in this field, which short contents lack.
inline constexpr std::string_view kMarksField = "_marks";

// The least distance between marks, in bytes.
inline constexpr uint32_t kMarkSpacing = 2048;

// The first token at `position` starts at byte `offset` of the content.
struct TextMark {
  uint32_t position = 0;
  uint32_t offset = 0;
};

// `marks` ascend. The start of the text, {0, 0}, is implied: EncodeMarks takes the marks after it, and
// DecodeMarks puts it first.
std::string EncodeMarks(std::span<const TextMark> marks);
std::vector<TextMark> DecodeMarks(std::string_view bytes);

}  // namespace nuthatch::shard
