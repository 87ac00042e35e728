#include <fmt/core.h>

#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "crawler/webgraph/web_graph.h"
#include "mapreduce/runner.h"
#include "segment/layout.h"

namespace nuthatch {
namespace {

int RunWebGraph(Arguments& arguments, Config& config) {
  const std::string graph = arguments.RequiredValue("webgraphdb");
  const bool normalize = arguments.Flag("normalize");
  const bool filter = arguments.Flag("filter");
  const std::vector<std::string> directories = arguments.Values("segmentDir");
  std::vector<std::string> segments = arguments.Values("segment");
  // -segment takes any number of words.
  for (const std::string& more : arguments.Rest({}, segments.empty() ? 0 : Arguments::kAnyNumber))
    segments.push_back(more);
  if (segments.empty() && directories.empty()) throw UsageError("-segment or -segmentDir is missing");
  for (const std::string& directory : directories) {
    for (const std::string& segment : ListSegments(directory)) segments.push_back(segment);
  }
  Runner runner(config, graph);
  const GraphSize size = BuildWebGraph(graph, segments, normalize, filter, config, runner);
  fmt::print("Nodes: {}; links: {}\n", WithCommas(size.nodes), WithCommas(size.links));
  if (size.links == 0) {
    Warn(
        "links within a site count only if link.ignore.internal.host, link.ignore.internal.domain and "
        "link.ignore.limit.domain are false");
  }
  return 0;
}

int RunLinkRank(Arguments& arguments, Config& config) {
  const std::string graph = arguments.RequiredValue("webgraphdb");
  arguments.Rest({});
  Runner runner(config, graph);
  fmt::print("Nodes ranked: {}\n", WithCommas(RankLinks(graph, config, runner)));
  return 0;
}

int RunScoreUpdater(Arguments& arguments, Config& config) {
  const std::string crawldb = arguments.RequiredValue("crawldb");
  const std::string graph = arguments.RequiredValue("webgraphdb");
  arguments.Rest({});
  Runner runner(config, crawldb);
  fmt::print("URLs with a link score: {}\n", WithCommas(UpdateScores(crawldb, graph, config, runner)));
  return 0;
}

int RunNodeDumper(Arguments& arguments, Config& config) {
  const std::string graph = arguments.RequiredValue("webgraphdb");
  const std::string out = arguments.RequiredValue("output");
  NodeDumpOptions options{.top = arguments.Int("topn", 1).value_or(INT64_MAX),
                          .separator = arguments.Flag("asEff") ? '=' : '\t'};
  arguments.Flag("scores");
  if (arguments.Flag("outlinks")) options.number = NodeDumpOptions::Number::kOutlinks;
  if (arguments.Flag("inlinks")) options.number = NodeDumpOptions::Number::kInlinks;
  if (const auto group = arguments.Value("group")) {
    const std::string how = arguments.Rest({"sum or max"})[0];
    if ((*group != "host" && *group != "domain") || (how != "sum" && how != "max")) {
      throw UsageError("-group takes host or domain, and then sum or max");
    }
    options.group = *group == "host" ? SiteLevel::kHost : SiteLevel::kDomain;
    options.sums = how == "sum";
  } else {
    arguments.Rest({});
  }
  Runner runner(config, out);
  DumpNodes(graph, out, options, config, runner);
  return 0;
}

}  // namespace

Command WebGraphCommand() {
  return {"webgraph", "add segments' links to a web graph",
          "nutch webgraph -webgraphdb GRAPH (-segment SEGMENT... | -segmentDir SEGMENTS_DIR) [-normalize] "
          "[-filter]",
          RunWebGraph};
}

Command LinkRankCommand() {
  return {"linkrank", "score a web graph's pages by their links", "nutch linkrank -webgraphdb GRAPH",
          RunLinkRank};
}

Command ScoreUpdaterCommand() {
  return {"scoreupdater", "give a crawldb the scores of a web graph",
          "nutch scoreupdater -crawldb CRAWLDB -webgraphdb GRAPH", RunScoreUpdater};
}

Command NodeDumperCommand() {
  return {"nodedumper", "list a web graph's pages by score or links",
          "nutch nodedumper -webgraphdb GRAPH -output OUT_DIR [-scores | -inlinks | -outlinks] [-topn N] "
          "[-asEff]\n"
          "            [-group host|domain sum|max]",
          RunNodeDumper};
}

}  // namespace nuthatch
