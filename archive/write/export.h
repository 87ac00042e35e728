#pragma once

#include <string>
#include <vector>

#include "archive/write/segment_pages.h"
#include "base/config.h"

namespace nuthatch::archive {

// Writes the segments' stored responses as one WARC. `output` is "-" for standard output, a new file whose
// name ends in .warc or .warc.gz, or else, as in Nutch, a new directory. With all of them on HDFS a job
// writes it, and a directory gets a file for each task.
WarcSummary ExportWarc(const std::string& output, const std::vector<std::string>& segments,
                       WarcOptions options, const Config& config);

}  // namespace nuthatch::archive
