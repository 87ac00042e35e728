#include <fmt/core.h>

#include "base/strings.h"
#include "cli/commands.h"
#include "cli/segment_arguments.h"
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

}  // namespace

Command MergeDbCommand() {
  return {"mergedb", "merge crawldbs", "nutch mergedb OUTPUT CRAWLDB... [-normalize] [-filter]",
          RunMergeDatabases<MergeCrawlDbs>};
}

Command MergeSegsCommand() {
  return {"mergesegs", "merge segments, keeping each page's latest version",
          "nutch mergesegs OUTPUT_DIR (SEGMENT... | -dir SEGMENTS_DIR) [-normalize] [-filter] [-slice N]",
          RunMergeSegments};
}

Command MergeLinkDbCommand() {
  return {"mergelinkdb", "merge linkdbs", "nutch mergelinkdb OUTPUT LINKDB... [-normalize] [-filter]",
          RunMergeDatabases<MergeLinkDbs>};
}

}  // namespace nuthatch
