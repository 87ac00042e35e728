#include <fmt/core.h>

#include "base/directory.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/indexing/settings.h"
#include "indexer/writers/feed.h"
#include "mapreduce/runner.h"
#include "segment/layout.h"
#include "shard/manifest.h"

namespace nuthatch {
namespace {

int RunClean(Arguments& arguments, Config& config) {
  const std::optional<std::string> out = arguments.Value("out");
  indexer::Feed feed{.mode = indexer::Feed::Mode::kAllDeletes, .commits = !arguments.Flag("noCommit")};
  const std::string crawldb = arguments.Rest({"CRAWLDB"})[0];
  CurrentTable(crawldb, "crawldb");
  feed.writers = indexer::ConfiguredWriters(config);
  const std::string index = out.value_or(JoinPath(ParentPath(crawldb), "index"));
  if (feed.writers.empty() && !shard::HasManifest(index)) {
    fmt::print("Nothing to clean: there is no index at {}, and no writer is enabled\n", index);
    return 0;
  }
  Runner runner(config, index);
  const indexer::IndexReport report = indexer::IndexCrawl(
      {.crawldb = crawldb}, AcceleratedIndexSettings(config, index), config, runner, &feed);
  fmt::print("{}\n", Join(report.Describe(), "\n"));
  report.RequireEnginesFed();
  return 0;
}

}  // namespace

Command CleanCommand() {
  return {"clean", "delete gone and duplicate pages from the index, Solr and OpenSearch",
          "nutch clean CRAWLDB [-noCommit] [-out INDEX]", RunClean};
}

}  // namespace nuthatch
