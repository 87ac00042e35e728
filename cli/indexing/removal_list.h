#pragma once

#include <string>
#include <vector>

#include "shard/removals.h"

namespace nuthatch {

// An entry for what the user typed. A URL, or the start of one, gets its normal form, unless the index has
// ids that are spelt as typed.
shard::Removals::Entry RemovalFor(const std::string& directory, std::string_view typed, bool is_prefix);

// Adds the entries to the list of a crawl or an index, or takes them off it. All or none.
void ChangeRemovals(const std::string& directory, const std::vector<shard::Removals::Entry>& entries,
                    bool undo);

// A line for each entry, with the number of the index's documents that it covers unless the index is a large
// one on HDFS.
std::string DescribeRemovals(const std::string& directory,
                             const std::vector<shard::Removals::Entry>& entries);

}  // namespace nuthatch
