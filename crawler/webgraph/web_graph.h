#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "crawler/hostdb/domain_stats.h"

// Link analysis: build the graph, rank its nodes, and give the crawldb their scores. No step holds the graph
// in memory.

namespace nuthatch {

class Config;
class JobRunner;

struct GraphSize {
  int64_t nodes = 0;
  int64_t links = 0;
};

// Adds the segments to a web graph, which may be new. A page has the links of its latest fetch. Every node's
// score becomes 0.
GraphSize BuildWebGraph(const std::string& graph, const std::vector<std::string>& segments, bool normalize,
                        bool filter, const Config& config, JobRunner& runner);

// Scores the nodes by Nutch's LinkRank. Returns how many there are, and throws if there is none.
int64_t RankLinks(const std::string& graph, const Config& config, JobRunner& runner);

// Gives each URL of the crawldb its node's score, or else `link.score.updater.clear.score`. Returns how many
// had a node. Throws, and changes nothing, if none of them has been ranked.
int64_t UpdateScores(const std::string& crawldb, const std::string& graph, const Config& config,
                     JobRunner& runner);

struct NodeDumpOptions {
  enum class Number { kScore, kInlinks, kOutlinks };

  Number number = Number::kScore;
  int64_t top = INT64_MAX;  // How many nodes, in all or of each group.
  char separator = '\t';
  std::optional<SiteLevel> group;
  bool sums = false;  // Otherwise a group has its greatest number.
};

// Writes the new directory `out`: a line for each node, greatest number first, or for each group.
void DumpNodes(const std::string& graph, const std::string& out, const NodeDumpOptions& options,
               const Config& config, JobRunner& runner);

}  // namespace nuthatch
