#pragma once

#include <string>
#include <vector>

#include "archive/import/import.h"
#include "mapreduce/job.h"

namespace nuthatch::archive {

// Imports the files with one job, and then the revisits that wait, if there are any, with another. A pipe is
// first read to its end. Each job's segments are published all or none.
ImportSummary ImportByJobs(const std::string& segments_directory, const std::vector<std::string>& files,
                           const Config& config, JobRunner& runner);

}  // namespace nuthatch::archive
