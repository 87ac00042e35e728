#pragma once

#include <string>

#include "indexer/indexer.h"
#include "indexer/update/draft.h"

namespace nuthatch::indexer {

// Writes the segment's stem table and its accelerators, unless it has them, into `directory`, which is
// created if need be.
void WriteMissingSideFiles(const DraftSegment& segment, const IndexSettings& settings,
                           const std::string& directory);

}  // namespace nuthatch::indexer
