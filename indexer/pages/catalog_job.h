#pragma once

#include <string>

#include "indexer/update/index_update.h"
#include "mapreduce/job.h"

namespace nuthatch::indexer {

// Reads each published shard, and writes a sorted table of PageEntries, one for each document that is not
// dead. It has `partitions` parts if the shards allow. Only a run that lacks a current notebook needs it.
Job MakeCatalogJob(const IndexUpdate& update, size_t partitions, const Config& config);

}  // namespace nuthatch::indexer
