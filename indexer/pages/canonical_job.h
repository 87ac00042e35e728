#pragma once

#include <cstddef>
#include <string>

#include "base/config.h"
#include "mapreduce/job.h"

namespace nuthatch::indexer {

// Reads the sorted table of PageEntries. Writes to kByCanonicalTable each page whose canonical URL is in the
// index, has much the same text and names no other in turn. Writes all entries again to kEntriesTable, with
// those winners marked.
Job MakeCanonicalJob(const std::string& entries, size_t partitions, const Config& config);

}  // namespace nuthatch::indexer
