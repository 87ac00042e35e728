#pragma once

#include <string>

#include "base/child_process.h"
#include "cli/export/pages/current_pages.h"
#include "cli/export/pages/page_row.h"

// A user's commands as jobs. A line's key is what comes before its first tab, or all of it.

namespace nuthatch {

inline constexpr std::string_view kStreamedPagesCounter = "pages";
inline constexpr std::string_view kStreamedLinesCounter = "lines";

// Each task runs `mapper` over its pages. Its lines go to a text file, or with `for_reducer` to a table.
Job MakeStreamMapJob(const PageSelection& pages, TextForm text, const ChildProcess::Options& mapper,
                     bool for_reducer, size_t partitions, const Config& config);

// Each task runs `reducer` over its share of that table's lines, sorted, and writes a text file.
Job MakeStreamReduceJob(const std::string& table, const ChildProcess::Options& reducer, size_t partitions,
                        const Config& config);

}  // namespace nuthatch
