#include <fmt/core.h>

#include "base/directory.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/indexing/removal_list.h"
#include "cli/indexing/settings.h"
#include "crawler/url/url.h"
#include "deploy/placing/deployer.h"
#include "indexer/page_standing.h"
#include "indexer/shard_scan.h"
#include "indexer/writers/feed.h"
#include "mapreduce/runner.h"
#include "segment/layout.h"
#include "shard/manifest.h"

namespace nuthatch {
namespace {

constexpr std::string_view kRemoveUsage =
    R"(nutch remove (CRAWL_DIR | INDEX) (URL | -prefix URL)... [-undo] [-servers FILE]
       nutch remove (CRAWL_DIR | INDEX) (-list | -servers FILE)
  -undo           take those entries off the list
  -servers FILE   also tell the nodes of a cluster)";

// Deletes the pages from the shards and from other engines, and lets their duplicates take their place. If a
// crawl is running, its next index step does that.
void ApplyRemovals(const std::string& home, const std::string& index, bool undo, const Config& config) {
  const indexer::Feed feed{.writers = indexer::ConfiguredWriters(config),
                           .mode = undo ? indexer::Feed::Mode::kChanges : indexer::Feed::Mode::kNewDeletes,
                           .deletes_gone = false};
  if (!indexer::HoldsPages(index)) return;
  std::optional<DirectoryLock> lock;
  try {
    if (home != index) lock.emplace(home);
    const DirectoryLock is_free(index);
  } catch (const Error& error) {
    return Log(fmt::format(
        "The list holds for searches now. Other engines follow at the next indexing, as {}", error.what()));
  }
  indexer::CrawlSource source;
  if (const std::string crawldb = JoinPath(home, "crawldb"); Exists(JoinPath(crawldb, kCurrent)))
    source.crawldb = crawldb;
  Runner runner(config, index);
  const indexer::IndexReport report =
      indexer::IndexCrawl(source, AcceleratedIndexSettings(config, index), config, runner, &feed);
  for (const std::string& line : report.engines) fmt::print("{}\n", line);
  report.RequireEnginesFed();
  if (const auto others = indexer::RecordsOfOtherEngines(index, feed.writers); !undo && !others.empty()) {
    throw Error(
        fmt::format("another engine has been fed from this index, and still has the pages. Run this again "
                    "with the crawl's "
                    "settings for writers or, if that engine is no more, remove {}",
                    Join(others, " and ")));
  }
}

int RunRemove(Arguments& arguments, Config& config) {
  const bool undo = arguments.Flag("undo");
  const bool lists = arguments.Flag("list");
  const std::optional<std::string> servers = arguments.Value("servers");
  const std::vector<std::string> prefixes = arguments.Values("prefix");
  const std::vector<std::string> words = arguments.Rest({"CRAWL_DIR or INDEX"}, Arguments::kAnyNumber);
  const std::string& directory = words[0];
  std::vector<shard::Removals::Entry> entries;
  for (size_t i = 1; i < words.size(); ++i) entries.push_back(RemovalFor(directory, words[i], false));
  for (const std::string& prefix : prefixes) entries.push_back(RemovalFor(directory, prefix, true));
  if (lists && (undo || servers || !entries.empty())) throw UsageError("-list goes alone");
  if (entries.empty() && !lists && (undo || !servers)) throw UsageError("URL or -prefix is missing");

  RequireDirectory(directory, "crawl or index");
  const std::string home = ParentPath(shard::Removals::FileOf(directory));
  const bool is_crawl = IsDirectory(JoinPath(home, "crawldb")) || IsDirectory(JoinPath(home, "segments"));
  if (!is_crawl && !shard::HasManifest(directory)) throw Error("no crawl or index at " + directory);
  if (lists) {
    fmt::print("{}", DescribeRemovals(directory, shard::Removals::Load(directory).Entries()));
    return 0;
  }
  const std::string index = indexer::IndexWithin(directory);
  const bool has_pages = !shard::HasManifest(index) || indexer::HoldsPages(index);
  for (const shard::Removals::Entry& entry : entries) {
    if (has_pages && !undo && !HasHttpScheme(entry.text)) {
      throw UsageError(fmt::format("\"{}\" must start with http:// or https://", entry.text));
    }
  }
  if (!entries.empty()) ChangeRemovals(directory, entries, undo);
  fmt::print("{}{}",
             entries.empty() ? ""
             : undo          ? "Put back:\n"
                             : "Taken down:\n",
             DescribeRemovals(directory, entries));
  for (const auto& [url, winner] : indexer::DuplicatesOfRemoved(index)) {
    Warn(fmt::format("{} is a duplicate of {}, and may take its place in the results", url, winner));
  }
  if (servers) fmt::print("{}", deploy::DeployRemovals(directory, *servers, config));
  if (!entries.empty()) ApplyRemovals(is_crawl ? home : index, index, undo, config);
  return 0;
}

}  // namespace

Command RemoveCommand() {
  return {"remove", "take pages down at once, through recrawls and rollbacks", kRemoveUsage, RunRemove};
}

}  // namespace nuthatch
