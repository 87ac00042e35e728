#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/config.h"
#include "mapreduce/job.h"

// LinkRank numbers the nodes once, so that its rounds move a few bytes a link, in large records, and sort no
// URL. A node's number is its block's, 4 bytes, and its place in that block, 2 bytes. A block is a run of
// nodes in one part of the `nodes` table.
//
// A table of blocks is keyed by the block's number. A value is a BlockRecord and then:
//   kHead    the number of nodes, and the first one's URL;
//   kShares  for any number of links, the target's place and the score that it gets, a float;
//   kLinks   for some nodes: the place, the number of outlinks, and the targets' numbers as one Text.

namespace nuthatch {

enum class BlockRecord : char { kHead, kShares, kLinks };

inline constexpr std::string_view kBlockClass = "nuthatch.NodeBlock";
inline constexpr size_t kNodesInBlock = 1 << 16;
inline constexpr size_t kBlockNumberBytes = 4;
inline constexpr size_t kNodeNumberBytes = 6;

// Writes WORK/blocks, with the kHead and kLinks records of the links that count. Returns the number of nodes.
int64_t WriteNodeBlocks(const std::string& graph, const std::string& work, const Config& config,
                        JobRunner& runner);

}  // namespace nuthatch
