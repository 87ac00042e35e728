#pragma once

#include <cstdint>
#include <string>

#include "indexer/update/draft.h"

// A shard is committed in two steps. Whoever holds its draft stages the files that the index lacks, in
// folders named as in the index. The holder of the index's lock then moves them in, which changes no file
// that the current generation needs.

namespace nuthatch::indexer {

// Moves the draft's new segments under `staging`, and writes there whatever else differs from `published`,
// under names that carry the next generation.
void StageShard(const std::string& index, const shard::Manifest& published, size_t number,
                const DraftShard& draft, const std::string& staging);

// Moves a staged shard into the index, durably, and returns its entry for the manifest.
shard::ShardEntry InstallShard(const std::string& staging, size_t number, const std::string& index);

}  // namespace nuthatch::indexer
