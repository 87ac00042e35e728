#pragma once

#include <string>
#include <string_view>

#include "indexer/writers/feed.h"
#include "mapreduce/job.h"

namespace nuthatch::indexer {

// The job's table: what the engine has of each URL.
inline constexpr std::string_view kSentOutput = "sent";

inline constexpr std::string_view kAddedCounter = "added";
inline constexpr std::string_view kDeletedCounter = "deleted";
inline constexpr std::string_view kKeptCounter = "kept";  // For want of Feed::deletes_gone.
inline constexpr std::string_view kRefusedCounter = "refused";

// Joins the index's notebook and the crawldb with `sent`, the table of the last run if there was one, and
// sends the differences. As in Nutch, the engine is spared only those duplicates that the crawldb marks.
// `partitions` is the notebook's, so that each task reads one shard.
Job MakeFeedJob(const Feed& feed, const Writer& writer, const CrawlSource& source, const std::string& index,
                const std::string& sent, size_t partitions, const Config& config);

}  // namespace nuthatch::indexer
