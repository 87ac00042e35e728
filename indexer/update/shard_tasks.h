#pragma once

#include <string>
#include <string_view>

#include "indexer/update/index_update.h"
#include "mapreduce/job.h"

// What the jobs have in common whose reducers each draft one shard and stage it in their output.

namespace nuthatch::indexer {

inline constexpr std::string_view kHiddenCounter = "hidden duplicates";

// The start of each key that is meant for that shard's task.
std::string ShardKey(size_t shard);
inline constexpr size_t kShardKeyBytes = 4;

// The job's partition function.
size_t PartitionByShardKey(std::string_view key, size_t shards);

// The update's settings, with one task's share of the threads.
IndexSettings SettingsForShardTasks(const IndexUpdate& update);

// The current generation, which the driver's lock keeps as it is. It has no shards if there is none.
shard::Manifest PublishedManifest(const std::string& index);

// A draft of the task's shard. The first two arguments must outlive it.
IndexDraft DraftOfTask(const IndexSettings& settings, const shard::Manifest& published,
                       const ReduceTask& task);

// Tasks report the fields that they add to the schema as counters. Taking them removes those counters.
void CountNewFields(const shard::Schema& before, const shard::Schema& after, Counters& counters);
std::vector<std::pair<std::string, shard::FieldKind>> TakeNewFields(Counters& counters);

}  // namespace nuthatch::indexer
