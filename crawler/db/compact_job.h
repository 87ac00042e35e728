#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/config.h"
#include "mapreduce/job.h"

namespace nuthatch {

struct CompactSettings {
  int64_t history_start;  // What was replaced or went before this is dropped.
  size_t most_versions;
};

// An output of each layer: the names of the segments that the crawldb says its bodies are in.
inline constexpr std::string_view kSourcesOutput = "sources";

// Writes a segment called N with the Nth newest version of each URL, from 0 on.
// A segment holds one version of a URL, which is why there are several.
Job MakeCompactJob(const std::string& crawldb_table, const std::vector<std::string>& segments,
                   size_t partitions, const CompactSettings& settings, const Config& config);

// Whether the job wrote anything to that layer.
bool HasLayer(const Counters& counters, size_t layer);

}  // namespace nuthatch
