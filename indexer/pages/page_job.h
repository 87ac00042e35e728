#pragma once

#include <string>
#include <string_view>

#include "indexer/indexer.h"
#include "mapreduce/job.h"

namespace nuthatch::indexer {

// The job's table: a PageEntry for every document that stays in the index or joins it.
inline constexpr std::string_view kEntriesOutput = "entries";

inline constexpr std::string_view kIndexedCounter = "indexed";
inline constexpr std::string_view kUnchangedCounter = "unchanged";
inline constexpr std::string_view kRemovedCounter = "removed";
// Any other counter is a reason for leaving pages out.

// Joins `catalog`, the index's PageEntries, with the crawl, and seals the new and changed pages. All of a
// new segment's documents fall in one partition.
Job MakePageJob(const std::string& catalog, const CrawlSource& source, size_t partitions, size_t batch_bytes,
                const Config& config);

}  // namespace nuthatch::indexer
