#pragma once

#include <string>
#include <string_view>

#include "shard/manifest.h"

namespace nuthatch::indexer {

// Where a run keeps its unfinished work, inside the index.
inline constexpr std::string_view kWorkDirectory = ".work";

// Throws if a directory without a manifest holds anything but what a killed first run may have left.
void RequireNoForeignFiles(const std::string& index);

// Removes the shards, segments, commits, deletes and ledgers that `manifest` does not lead to: those of
// earlier generations and of killed runs.
void RemoveUnusedFiles(const std::string& index, const shard::Manifest& manifest);

}  // namespace nuthatch::indexer
