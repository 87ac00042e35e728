#pragma once

#include <string>
#include <vector>

#include "indexer/records/record_indexer.h"
#include "indexer/update/index_update.h"
#include "mapreduce/job.h"

namespace nuthatch::indexer {

// Plans the update's shards, and runs one job: mappers send each line to the task of its shard, which applies
// them in order and stages the shard in `staging`. All lines have a say in the kinds of new fields, which
// join the update's schema.
RecordIndexer::Tally RunRecordJob(const std::vector<std::string>& files, IndexUpdate& update,
                                  const Config& config, JobRunner& runner, const std::string& staging);

}  // namespace nuthatch::indexer
