#pragma once

#include <string>
#include <vector>

#include "indexer/update/index_update.h"
#include "mapreduce/job.h"

namespace nuthatch::indexer {

// Has a task for each shard. It brings the page job's output, `pages`, and the tables of Duplicates to bear
// on the shard, and stages it for IndexUpdate::Publish. It also writes the page job's entries to
// kEntriesTable again, each with its document's place in the new generation.
Job MakeCommitJob(const IndexUpdate& update, const std::string& pages, size_t page_partitions,
                  const std::vector<std::string>& duplicates, const Config& config);

}  // namespace nuthatch::indexer
