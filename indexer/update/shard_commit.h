#pragma once

#include <cstdint>
#include <string>

#include "indexer/update/draft.h"
#include "shard/shard_reader.h"

namespace nuthatch::indexer {

// Moves a draft's new segments into their shard, writes whatever else differs from `published` (null for a
// new shard) under names that carry `generation`, and syncs it. No file of the current generation changes.
// `entry` names the shard, and is brought up to date.
void CommitShard(const std::string& index, uint64_t generation, const DraftShard& draft,
                 const shard::ShardReader* published, shard::ShardEntry& entry);

}  // namespace nuthatch::indexer
