#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mapreduce/job.h"
#include "shard/manifest.h"
#include "shard/removals.h"

// Looks into an index that may be on HDFS, where opening all of it would download all of it.

namespace nuthatch {
class Config;
}

namespace nuthatch::indexer {

// The index that `directory` is, or that it holds as a crawl does. It need not exist.
std::string IndexWithin(const std::string& directory);

// Whether reading that much at `path` is too slow for a command that should answer at once.
bool IsLongDownload(const std::string& path, uint64_t bytes);
// The same for all of an index, which need not exist.
bool IsLargeAndRemote(const std::string& index);

// For each entry, the number of documents that are not dead and that it covers. A large remote index is read
// a shard at a time.
std::vector<int64_t> CountCovered(const std::string& index,
                                  const std::vector<shard::Removals::Entry>& entries);

// Checks every segment against its checksums, with a task for each shard.
void VerifyOnCluster(const std::string& index, const Config& config, JobRunner& runner);

}  // namespace nuthatch::indexer
