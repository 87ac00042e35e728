#pragma once

#include <string>
#include <vector>

#include "archive/import/file_import.h"
#include "crawler/import/importer.h"
#include "mapreduce/job.h"

// An import as jobs, in which each reducer runs an Importer. task_output.h describes what they write.

namespace nuthatch::archive {

// Imports the captures of archives. Their revisits are left waiting. `sources` has one for each of `files`.
Job MakeArchiveJob(const std::vector<std::string>& files, const std::vector<ArchiveSource>& sources,
                   const Importer::Destination& destination, const Config& config, const JobRunner& runner);

// Imports those of the journals' revisits whose bodies are in the destination.
Job MakeRevisitJob(const std::vector<std::string>& journals, const Importer::Destination& destination,
                   const Config& config, const JobRunner& runner);

}  // namespace nuthatch::archive
