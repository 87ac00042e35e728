#pragma once

#include <string>
#include <vector>

#include "archive/write/segment_pages.h"
#include "base/config.h"

namespace nuthatch::archive {

// "part-r-00007.warc.gz".
std::string WarcPartName(size_t number, const WarcOptions& options);

// Runs a job whose tasks share out the parts of the segments' `content`, with no shuffle, and each write a
// WARC file in `directory`. With `as_one`, only the first has a warcinfo. Adds to `summary`, and returns the
// files.
std::vector<std::string> RunWarcJob(const std::vector<std::string>& segments, const WarcOptions& options,
                                    bool as_one, const std::string& directory, const Config& config,
                                    WarcSummary& summary);

}  // namespace nuthatch::archive
