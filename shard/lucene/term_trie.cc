#include "shard/lucene/term_trie.h"

#include <algorithm>
#include <bit>

namespace nuthatch::shard {
namespace {

enum TrieNodeKind : uint8_t { kLeaf, kSingleChildWithOutput, kSingleChild, kBranch };

// How a branch lists the labels after its first.
enum TrieLabelsKind : uint8_t {
  kMissingLabels,  // The last label, then the absent ones below it.
  kPresentLabels,
  kLabelBits,  // A bit for each label from the first on.
};

int ByteWidth(uint64_t value) { return static_cast<int>(std::bit_width(value | 1) + 7) / 8; }

// The trie ends with eight spare bytes for this.
uint64_t ReadTrieNumber(DataInput& input, uint32_t width) {
  return LoadLittleEndian<uint64_t>(input.Take(width)) & ~uint64_t{0} >> (64 - 8 * width);
}

// The index of the child with `label`, or -1. Precondition: label > first_label.
int FindLabel(uint32_t kind, const uint8_t* labels, uint32_t size, int first_label, int label) {
  const uint8_t* end = labels + size;
  if (kind == kLabelBits) {
    const uint32_t bit = label - first_label;
    if (bit / 8 >= size || (labels[bit / 8] >> (bit % 8) & 1) == 0) return -1;
    int index = std::popcount(labels[bit / 8] & ((1U << (bit % 8)) - 1));
    for (uint32_t i = 0; i < bit / 8; ++i) index += std::popcount(labels[i]);
    return index;
  }
  if (kind == kPresentLabels) {
    const uint8_t* found = std::find(labels, end, label);
    return found == end ? -1 : static_cast<int>(found - labels) + 1;
  }
  const uint8_t* missing = std::lower_bound(labels + 1, end, label);
  if (label > labels[0] || (missing != end && *missing == label)) return -1;
  return label - first_label - static_cast<int>(missing - (labels + 1));
}

struct TrieStep {
  std::optional<BlockLocation> block;
  uint64_t floor_offset = 0;    // 0 without a floor.
  uint64_t child_distance = 0;  // 0 without a child for the label.
};

// Returns whether a floor follows the node.
bool ReadTrieOutput(DataInput& node, uint32_t width, TrieStep& step) {
  const uint64_t output = ReadTrieNumber(node, width);
  step.block = BlockLocation{output >> 2, (output & 2) != 0};
  return (output & 1) != 0;
}

void ReadBranch(DataInput& node, uint32_t header, int label, TrieStep& step) {
  const uint32_t child_width = (header >> 2 & 7) + 1;
  const uint32_t labels_size = (header >> 11 & 31) + 1;
  const int first_label = static_cast<int>(header >> 16);
  if ((header & 0x20) != 0 && ReadTrieOutput(node, (header >> 6 & 7) + 1, step)) {
    const uint32_t children = node.ReadByte() + 1;
    step.floor_offset = node.position() + labels_size + children * child_width;
  }
  const uint8_t* labels = node.Take(labels_size);
  if (label < first_label) return;
  const int index =
      label == first_label ? 0 : FindLabel(header >> 9 & 3, labels, labels_size, first_label, label);
  if (index < 0) return;
  node.Skip(uint64_t{child_width} * index);
  step.child_distance = ReadTrieNumber(node, child_width);
}

// `label` is -1 at the end of the term.
TrieStep ReadTrieNode(DataInput node, int label) {
  TrieStep step;
  const uint32_t header = node.ReadByte();
  const uint32_t kind = header & 3;
  const uint32_t width = (header >> 2 & 7) + 1;
  if (kind == kBranch) {
    ReadBranch(node, header | uint32_t{node.ReadShort()} << 8, label, step);
  } else if (kind == kLeaf) {
    step.block = BlockLocation{ReadTrieNumber(node, width), (header & 0x20) != 0};
    if ((header & 0x40) != 0) step.floor_offset = node.position();
  } else {
    const bool follows = node.ReadByte() == label;
    const uint64_t distance = ReadTrieNumber(node, width);
    if (follows) step.child_distance = distance;
    if (kind == kSingleChildWithOutput && ReadTrieOutput(node, (header >> 5) + 1, step)) {
      step.floor_offset = node.position();
    }
  }
  return step;
}

BlockLocation ChooseFloorBlock(DataInput floor, BlockLocation first, int label) {
  BlockLocation chosen = first;
  for (uint32_t left = floor.ReadVInt(); left > 0 && floor.ReadByte() <= label; --left) {
    const uint64_t code = floor.ReadVLong();
    chosen = {first.offset + (code >> 1), (code & 1) != 0};
  }
  return chosen;
}

}  // namespace

TermTrie::TermTrie(DataInput& meta, const DataInput& index) {
  const uint64_t start = meta.ReadVLong();
  root_ = meta.ReadVLong();
  nodes_ = index.Slice(start, meta.ReadVLong() - start);
}

TermTrie::Match TermTrie::Find(std::string_view term) const {
  const auto label_at = [&](size_t depth) {
    return depth < term.size() ? static_cast<uint8_t>(term[depth]) : -1;
  };
  Match match;
  uint64_t floor_offset = 0;
  uint64_t offset = root_;
  for (size_t depth = 0;; ++depth) {
    const TrieStep step = ReadTrieNode(nodes_.At(offset), label_at(depth));
    if (step.block) {
      match = {*step.block, depth};
      floor_offset = step.floor_offset;
    }
    if (step.child_distance == 0) break;
    offset -= step.child_distance;
  }
  if (floor_offset != 0) {
    match.block = ChooseFloorBlock(nodes_.At(floor_offset), match.block, label_at(match.prefix_length));
  }
  return match;
}

void TermTrieWriter::Add(std::string_view prefix, BlockLocation first_block, std::string_view floor) {
  const size_t shared =
      std::mismatch(path_.begin(), path_.end(), prefix.begin(), prefix.end()).first - path_.begin();
  for (size_t depth = path_.size(); depth > shared; --depth) {
    open_[depth - 1].children.push_back({static_cast<uint8_t>(path_[depth - 1]), WriteNode(open_[depth])});
  }
  open_.resize(shared + 1);
  open_.resize(prefix.size() + 1);
  path_ = prefix;
  open_.back().block = first_block;
  open_.back().floor = floor;
}

void TermTrieWriter::Finish(DataOutput& meta, DataOutput& index) {
  meta.WriteVLong(index.position());
  meta.WriteVLong(WriteNode(open_[0]));
  index.WriteBytes(nodes_.bytes());
  index.WriteLong(0);
  meta.WriteVLong(index.position());
}

void TermTrieWriter::WriteNumber(uint64_t value, int width) { nodes_.WriteBytes(&value, width); }

uint64_t TermTrieWriter::WriteNode(const OpenNode& node) {
  const uint64_t offset = nodes_.position();
  if (node.children.empty()) {
    const int width = ByteWidth(node.block->offset);
    nodes_.WriteByte((node.floor.empty() ? 0 : 0x40) | (node.block->has_terms ? 0x20 : 0) | (width - 1) << 2);
    WriteNumber(node.block->offset, width);
  } else if (node.children.size() == 1) {
    const uint64_t distance = offset - node.children[0].offset;
    const int output_width = node.block ? ByteWidth(node.Output()) : 1;
    nodes_.WriteByte((output_width - 1) << 5 | (ByteWidth(distance) - 1) << 2 |
                     (node.block ? kSingleChildWithOutput : kSingleChild));
    nodes_.WriteByte(node.children[0].label);
    WriteNumber(distance, ByteWidth(distance));
    if (node.block) WriteNumber(node.Output(), output_width);
  } else {
    WriteBranch(node);
  }
  nodes_.WriteBytes(node.floor);
  return offset;
}

void TermTrieWriter::WriteBranch(const OpenNode& node) {
  const uint64_t offset = nodes_.position();
  const int first_label = node.children[0].label;
  std::vector<uint8_t> bits((node.children.back().label - first_label) / 8 + 1);
  std::vector<uint8_t> listed;
  for (const Child& child : node.children) {
    bits[(child.label - first_label) / 8] |= 1 << (child.label - first_label) % 8;
    if (child.label != first_label) listed.push_back(child.label);
  }
  const TrieLabelsKind kind = listed.size() <= bits.size() ? kPresentLabels : kLabelBits;
  const std::vector<uint8_t>& labels = kind == kLabelBits ? bits : listed;

  const int child_width = ByteWidth(offset - node.children[0].offset);
  const int output_width = node.block ? ByteWidth(node.Output()) : 1;
  WriteNumber(first_label << 16 | (labels.size() - 1) << 11 | kind << 9 | (output_width - 1) << 6 |
                  (node.block ? 0x20 : 0) | (child_width - 1) << 2 | kBranch,
              3);
  if (node.block) WriteNumber(node.Output(), output_width);
  if (!node.floor.empty()) nodes_.WriteByte(node.children.size() - 1);
  nodes_.WriteBytes(labels.data(), labels.size());
  for (const Child& child : node.children) WriteNumber(offset - child.offset, child_width);
}

}  // namespace nuthatch::shard
