#pragma once

#include <string>

#include "base/config.h"
#include "mapreduce/hadoop/description.h"
#include "mapreduce/hadoop/submitter.h"

namespace nuthatch::hadoop {

// Plans the job's tasks. Its inputs must be on HDFS.
JobDescription Describe(const Job& job);

// The job writes to the new directory `destination`. An earlier job with the same `purpose` is ended first.
Submitter::Request MakeRequest(const Job& job, const JobDescription& description, const Config& config,
                               const std::string& destination, const std::string& purpose);

}  // namespace nuthatch::hadoop
