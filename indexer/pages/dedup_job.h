#pragma once

#include <cstddef>
#include <string>

#include "base/config.h"
#include "mapreduce/job.h"

namespace nuthatch::indexer {

// Reads a table of PageEntries, and writes to kByTextTable those that a better page duplicates: one with the
// same title and text, or with `finds_near` nearly the same main text, or one that the crawldb's
// signatures pair it with. A page may be written several times.
//
// The better page is a canonical one, then the one on https, the one that the crawldb does not call a
// duplicate, the one with the higher link score, the shorter URL, the lower URL. That order is total, so the
// best of all copies always stays.
Job MakeDedupJob(const std::string& entries, size_t partitions, bool finds_near, const Config& config);

}  // namespace nuthatch::indexer
