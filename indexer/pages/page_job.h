#pragma once

#include <string>
#include <string_view>

#include "indexer/indexer.h"
#include "indexer/pages/document_command.h"
#include "indexer/update/index_update.h"
#include "mapreduce/job.h"
#include "shard/removals.h"

namespace nuthatch::indexer {

inline constexpr std::string_view kIndexedCounter = "indexed";
inline constexpr std::string_view kUnchangedCounter = "unchanged";
inline constexpr std::string_view kRemovedCounter = "removed";
inline constexpr std::string_view kCanonicalCounter = "with a canonical URL";
inline constexpr std::string_view kListedCounter = "in the catalog";
inline constexpr std::string_view kEntriesCounter = "entries";
// Any other counter is a field that index.command added (see TakeNewFields), or a reason for leaving pages
// out.

// Joins `catalog`, the index's PageEntries, and `notes`, those of the last run, with the crawl, and seals the
// new and changed pages. Either table may be missing. All of a new segment's documents fall in one partition.
// Writes the notebook's tables of entries, one for every document that stays in the index or joins it, and of
// pages left out.
Job MakePageJob(const std::string& catalog, const std::string& notes, const CrawlSource& source,
                size_t partitions, IndexUpdate& update, const Config& config);

// The index's own list and the crawl's, which differ only if the index is kept elsewhere.
shard::Removals RemovalsOf(const CrawlSource& source, const std::string& index);

}  // namespace nuthatch::indexer
