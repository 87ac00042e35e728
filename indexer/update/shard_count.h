#pragma once

#include <cstdint>

#include "indexer/indexer.h"
#include "shard/manifest.h"

namespace nuthatch::indexer {

// The number of shards after a run that may add about `added_bytes`: what the user asked for, or else what
// the index has. With IndexSettings::shard_bytes, a new index gets enough to keep to that size, and a grown
// one gets a multiple of its number once they would have twice that size. Throws for a number that would make
// each task on Hadoop download much of a large index.
size_t ChooseShardCount(const IndexSettings& settings, const shard::Manifest& published,
                        uint64_t added_bytes);

}  // namespace nuthatch::indexer
