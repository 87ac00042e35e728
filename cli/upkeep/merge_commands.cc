#include <fmt/core.h>

#include "base/strings.h"
#include "cli/segment_arguments.h"
#include "cli/upkeep/commands.h"
#include "crawler/db/free_generate.h"
#include "crawler/db/generate.h"
#include "crawler/merge/merge.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

MergeOptions TakeMergeOptions(Arguments& arguments) {
  return {.normalize = arguments.Flag("normalize"), .filter = arguments.Flag("filter")};
}

template <auto kMerge>
int RunMergeDatabases(Arguments& arguments, Config& config) {
  const MergeOptions options = TakeMergeOptions(arguments);
  const std::vector<std::string> paths = arguments.Rest({"OUTPUT", "an input"}, Arguments::kAnyNumber);
  Runner runner(config, paths[0]);
  fmt::print("URLs: {}\n",
             WithCommas(kMerge(paths[0], {paths.begin() + 1, paths.end()}, options, config, runner)));
  return 0;
}

int RunMergeSegments(Arguments& arguments, Config& config) {
  const MergeOptions options = TakeMergeOptions(arguments);
  const int64_t slice = arguments.Int("slice").value_or(0);
  const auto [directory, segments] = TakeTargetAndSegments(arguments, "OUTPUT_DIR");
  Runner runner(config, directory);
  fmt::print("Merged into {}\n",
             Join(MergeSegments(directory, segments, options, slice, config, runner), ", "));
  return 0;
}

int RunFreeGen(Arguments& arguments, Config& config) {
  const FreeGenerateOptions options{
      .filter = arguments.Flag("filter"),
      .normalize = arguments.Flag("normalize"),
      .fetchers = static_cast<size_t>(arguments.Int("numFetchers", 1, kMaxFetchLists).value_or(1))};
  const std::vector<std::string> paths = arguments.Rest({"URLS", "SEGMENTS_DIR"});
  Runner runner(config, paths[1]);
  const FreeGenerateReport report = FreeGenerate(paths[0], paths[1], options, config, runner);
  if (report.urls == 0) throw Error(fmt::format("{} has no URL to fetch", paths[0]));
  fmt::print("Generated: {} in {}\n", WithCommas(report.urls), report.segment);
  if (report.malformed == 0) return 0;
  throw Error(
      fmt::format("{} of the lines could not be read; the others were listed", WithCommas(report.malformed)));
}

}  // namespace

std::vector<Command> MergeCommands() {
  return {{"mergedb", "merge crawldbs", "nutch mergedb OUTPUT CRAWLDB... [-normalize] [-filter]",
           RunMergeDatabases<MergeCrawlDbs>},
          {"mergesegs", "merge segments, keeping each page's latest version",
           "nutch mergesegs OUTPUT_DIR (SEGMENT... | -dir SEGMENTS_DIR) [-normalize] [-filter] [-slice N]",
           RunMergeSegments},
          {"mergelinkdb", "merge linkdbs", "nutch mergelinkdb OUTPUT LINKDB... [-normalize] [-filter]",
           RunMergeDatabases<MergeLinkDbs>}};
}

Command FreeGenCommand() {
  return {"freegen", "make a segment from a list of URLs",
          "nutch freegen URLS SEGMENTS_DIR [-normalize] [-filter] [-numFetchers N]", RunFreeGen};
}

}  // namespace nuthatch
