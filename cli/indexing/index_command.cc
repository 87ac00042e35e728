#include <fmt/core.h>

#include "base/directory.h"
#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/indexing/settings.h"
#include "cli/segment_arguments.h"
#include "indexer/writers/feed.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

constexpr std::string_view kIndexUsage =
    "nutch index (CRAWLDB | -nocrawldb) (SEGMENT... | -dir SEGMENTS_DIR) [-linkdb LINKDB] [-out INDEX]\n"
    "            [-deleteGone] [-noCommit] [-params K=V&...] [-filter] [-normalize]\n"
    "            [-addBinaryContent [-base64]] [OPTION...]\n"
    "       nutch index -jsonl FILE... -out INDEX [(-text | -keyword | -number | -date) FIELD,...] "
    "[OPTION...]\n"
    "       nutch index -lucene OLD_INDEX... -out INDEX [OPTION...]\n"
    "Options: -shards N, -optimize, -classic DIR";

shard::Schema TakeDeclaredFields(Arguments& arguments) {
  using shard::FieldKind;
  shard::Schema declared;
  for (const FieldKind kind : {FieldKind::kText, FieldKind::kKeyword, FieldKind::kNumber, FieldKind::kDate}) {
    for (const std::string& list : arguments.Values(KindName(kind))) {
      for (const std::string_view field : Split(list, ',')) {
        if (declared.emplace(field, kind).first->second == kind) continue;
        throw UsageError(fmt::format("field \"{}\" is given two kinds", field));
      }
    }
  }
  return declared;
}

indexer::CrawlSource TakeCrawlSource(Arguments& arguments) {
  indexer::CrawlSource source{.linkdb = arguments.Value("linkdb"),
                              .filter = arguments.Flag("filter"),
                              .normalize = arguments.Flag("normalize"),
                              .add_binary_content = arguments.Flag("addBinaryContent"),
                              .base64 = arguments.Flag("base64")};

  const bool has_crawldb = !arguments.Flag("nocrawldb");
  TargetAndSegments taken = TakeTargetAndSegments(arguments, has_crawldb ? "CRAWLDB" : "");
  if (has_crawldb) source.crawldb = std::move(taken.target);
  source.segments = std::move(taken.segments);
  return source;
}

// Our own index always deletes gone pages and publishes, so these flags are for other engines alone.
indexer::Feed TakeFeed(Arguments& arguments, const Config& config) {
  return {.writers = indexer::ConfiguredWriters(config),
          .mode = indexer::Feed::Mode::kSegments,
          .deletes_gone = arguments.Flag("deleteGone") || config.Bool("indexer.delete", false),
          .commits = !arguments.Flag("noCommit"),
          .parameters = arguments.Value("params").value_or(config.String("indexer.additional.params"))};
}

// The values of a flag and the words that remain, so that a shell pattern may follow the flag.
std::vector<std::string> WithRest(std::vector<std::string> paths, Arguments& arguments) {
  for (std::string& path : arguments.Rest({}, Arguments::kAnyNumber)) paths.push_back(std::move(path));
  return paths;
}

int RunIndex(Arguments& arguments, Config& config) {
  const std::optional<std::string> out = arguments.Value("out");
  const std::optional<size_t> shards = arguments.Int("shards", 1, indexer::kMaxShards);
  const bool optimize = arguments.Flag("optimize");
  const std::optional<std::string> classic = arguments.Value("classic");
  indexer::IndexSettings settings;
  const auto choose_index = [&](const std::string& usual = "") {
    settings = AcceleratedIndexSettings(config, out.value_or(usual));
    settings.shards = shards;
    settings.optimize = optimize;
    if (settings.directory.empty()) throw UsageError("-out INDEX is missing");
    if (classic) indexer::CheckClassicTarget(settings.directory, *classic);
  };

  indexer::IndexReport report;
  if (const std::vector<std::string> files = arguments.Values("jsonl"); !files.empty()) {
    const shard::Schema declared = TakeDeclaredFields(arguments);
    choose_index();
    report = indexer::IndexRecords(WithRest(files, arguments), declared, settings, config);
  } else if (const std::vector<std::string> old = arguments.Values("lucene"); !old.empty()) {
    if (classic) throw UsageError("-classic does not go with -lucene, whose input is in that form already");
    choose_index();
    report = indexer::SealOldIndexes(WithRest(old, arguments), settings);
  } else {
    const indexer::Feed feed = TakeFeed(arguments, config);
    const indexer::CrawlSource source = TakeCrawlSource(arguments);
    choose_index(source.crawldb ? JoinPath(ParentPath(*source.crawldb), "index") : "");
    Runner runner(config, settings.directory);
    report = indexer::IndexCrawl(source, settings, config, runner, &feed);
  }
  fmt::print("{}\n", Join(report.Describe(), "\n"));
  if (classic) indexer::SaveClassic(settings.directory, *classic);
  report.RequireEnginesFed();
  if (report.bad_lines > 0) {
    throw Error(fmt::format("{} of the lines could not be indexed; the others were", report.bad_lines));
  }
  return 0;
}

}  // namespace

Command IndexCommand() {
  return {"index", "index a crawl, JSON Lines records or an old Lucene index", kIndexUsage, RunIndex};
}

}  // namespace nuthatch
