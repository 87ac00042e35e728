#pragma once

#include <cstddef>
#include <string>

#include "mapreduce/job.h"

namespace nuthatch::indexer {

// Reads a table of PageEntries, and writes those that a better page duplicates: one with the same text or,
// for a page that the crawldb calls a duplicate, the same signature. An entry may be written twice.
//
// The better page is the one that the crawldb does not call a duplicate, then the one with the higher link
// score, the shorter URL, the lower URL. That order is total, so the best of all copies always stays.
Job MakeDedupJob(const std::string& entries, size_t partitions);

}  // namespace nuthatch::indexer
