#pragma once

#include <functional>
#include <memory>

#include "base/sort/sorter.h"
#include "mapreduce/job.h"
#include "mapreduce/plan.h"

// What a map task and a reduce task do, under every runner.

namespace nuthatch {

// Told of each further stretch of work.
using Advance = std::function<void(uint64_t amount)>;

// For the output of one thread's or one process's mappers.
Sorter MakeMapSorter(const Job& job, const JobPlan& plan, std::string spill_path, size_t memory_bytes);

// Maps the plan's split `task.number`. Advances by bytes.
void RunMapTask(const Job& job, const JobPlan& plan, const MapTask& task, Sorter& out,
                const Advance& advance);

// `shuffled` is the partition's share of all mappers' output, in order. Advances by keys.
void RunReduceTask(const Job& job, const JobPlan& plan, const ReduceTask& task,
                   std::unique_ptr<RecordStream> shuffled, const Advance& advance);

}  // namespace nuthatch
