#pragma once

// The index over a field's term blocks: a trie of the blocks' prefixes, children before their parents.
// The low two bits of a node's first byte give its kind; widths are stored less one.
//
//   leaf:         byte (has floor << 6 | has terms << 5 | width << 2), block offset, floor
//   single child: byte (output width << 5 | child width << 2 | 1, or 2 without output), label, distance
//                 back to the child, output, floor
//   several:      3 bytes (first label << 16 | labels size << 11 | labels kind << 9 | output width << 6 |
//                 has output << 5 | child width << 2 | 3), output, with a floor a byte of child count,
//                 labels, distances, floor
//   output:       block offset << 2 | has terms << 1 | has floor
//   floor:        a prefix with several blocks lists all but the first: vint count, then for each its first
//                 suffix byte and vlong (offset from the first << 1 | has terms)

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shard/lucene/data_input.h"
#include "shard/lucene/data_output.h"

namespace nuthatch::shard {

struct BlockLocation {
  uint64_t offset = 0;
  bool has_terms = false;  // False if the block only lists other blocks.
};

class TermTrie {
 public:
  struct Match {
    BlockLocation block;
    size_t prefix_length = 0;
  };

  TermTrie() = default;
  // Consumes the trie's place in `index` from `meta`.
  TermTrie(DataInput& meta, const DataInput& index);

  // The only block that can hold `term`.
  Match Find(std::string_view term) const;

 private:
  DataInput nodes_;
  uint64_t root_ = 0;
};

class TermTrieWriter {
 public:
  // Prefixes come in post-order: ascending, but each after those that extend it. The empty one is last.
  void Add(std::string_view prefix, BlockLocation first_block, std::string_view floor);

  void Finish(DataOutput& meta, DataOutput& index);

 private:
  struct Child {
    uint8_t label;
    uint64_t offset;
  };
  struct OpenNode {
    std::vector<Child> children;
    std::optional<BlockLocation> block;
    std::string floor;

    uint64_t Output() const {
      return block->offset << 2 | (block->has_terms ? 2 : 0) | (floor.empty() ? 0 : 1);
    }
  };

  uint64_t WriteNode(const OpenNode& node);
  void WriteBranch(const OpenNode& node);
  void WriteNumber(uint64_t value, int width);

  std::string path_;
  std::vector<OpenNode> open_{1};  // One for each prefix of path_.
  BufferOutput nodes_;
};

}  // namespace nuthatch::shard
