#pragma once

#include <span>
#include <string>
#include <vector>

namespace nuthatch::shard {
class SegmentReader;
}

namespace nuthatch::indexer {

struct MergeSource {
  const shard::SegmentReader* segment;
  std::vector<bool> keep;  // For each document, whatever the segment's live docs say.
};

// Writes the kept documents, at least one and in order, as one segment alone in an existing directory.
// Verifies the sources first, so that damage never gets a new checksum.
void MergeSegments(std::span<const MergeSource> sources, const std::string& directory);

}  // namespace nuthatch::indexer
