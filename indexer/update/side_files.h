#pragma once

#include <string>

#include "indexer/indexer.h"

namespace nuthatch::indexer {

// Creates `directory` and writes a new segment's stem table and accelerators there.
void WriteSideFiles(const shard::SegmentReader& segment, const IndexSettings& settings,
                    const std::string& directory);

// Builds in `scratch` whichever of those a published segment lacks, and moves them to `side_directory`.
void RestoreSideFiles(const shard::SegmentReader& segment, const IndexSettings& settings,
                      const std::string& side_directory, const std::string& scratch);

}  // namespace nuthatch::indexer
