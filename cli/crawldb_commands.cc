#include <fmt/core.h>

#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/segment_arguments.h"
#include "crawler/db/dedup.h"
#include "crawler/db/generate.h"
#include "crawler/db/inject.h"
#include "crawler/db/update.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

int RunInject(Arguments& arguments, Config& config) {
  const bool overwrite = arguments.Flag("overwrite") || config.Bool("db.injector.overwrite", false);
  const bool update = arguments.Flag("update") || config.Bool("db.injector.update", false);
  using Known = InjectOptions::Known;
  const InjectOptions options{.known = overwrite ? Known::kOverwrite
                                       : update  ? Known::kUpdate
                                                 : Known::kKeep,
                              .normalize = !arguments.Flag("noNormalize"),
                              .filter = !arguments.Flag("noFilter"),
                              .check_known = arguments.Flag("filterNormalizeAll")};
  const std::vector<std::string> paths = arguments.Rest({"CRAWLDB", "SEEDS"});
  Runner runner(config, paths[0]);
  const InjectReport report = Inject(paths[0], paths[1], options, config, runner);
  fmt::print("{}", report.Describe());
  report.RequireWellFormed();
  return 0;
}

int RunGenerate(Arguments& arguments, Config& config) {
  if (const auto expression = arguments.Value("expr")) config.Set("generate.expr", *expression, "-expr");
  if (const auto hostdb = arguments.Value("hostdb")) config.Set("generate.hostdb", *hostdb, "-hostdb");
  // A crawldb's URLs are in normal form already.
  for (const char* flag : {"noNorm", "noNormalize"}) arguments.Flag(flag);
  const GenerateOptions options{
      .top_n = arguments.Int("topN", 1).value_or(INT64_MAX),
      .segments = static_cast<size_t>(arguments.Int("maxNumSegments", 1, 10'000).value_or(1)),
      .fetchers = static_cast<size_t>(arguments.Int("numFetchers", 1, kMaxFetchLists).value_or(1)),
      .add_days = arguments.Int("adddays", -100'000, 100'000).value_or(0),
      .filter = !arguments.Flag("noFilter"),
      .force = arguments.Flag("force")};
  const std::vector<std::string> paths = arguments.Rest({"CRAWLDB", "SEGMENTS_DIR"});
  Runner runner(config, paths[1]);
  const GenerateReport report = Generate(paths[0], paths[1], options, config, runner);
  if (report.segments.empty()) {
    fmt::print("Nothing is due\n");
    return 1;
  }
  fmt::print("Generated: {} in {}\n", WithCommas(report.urls), Join(report.segments, ", "));
  return 0;
}

int RunUpdateDb(Arguments& arguments, Config& config) {
  const UpdateOptions options{.force = arguments.Flag("force"),
                              .normalize = arguments.Flag("normalize"),
                              .filter = arguments.Flag("filter"),
                              .additions = !arguments.Flag("noAdditions")};
  const auto [crawldb, segments] = TakeTargetAndSegments(arguments, "CRAWLDB");
  Runner runner(config, crawldb);
  const UpdateReport report = UpdateCrawlDb(crawldb, segments, options, config, runner);
  fmt::print("URLs: {}, of which {} tried and {} new\n", WithCommas(report.total),
             WithCommas(report.attempted), WithCommas(report.added));
  return 0;
}

int RunDedup(Arguments& arguments, Config& config) {
  DedupOptions options;
  if (const auto group = arguments.Value("group")) options.SetGroup(*group);
  if (const auto order = arguments.Value("compareOrder")) options.SetOrder(*order);
  const std::string crawldb = arguments.Rest({"CRAWLDB"})[0];
  Runner runner(config, crawldb);
  const DedupReport report = Deduplicate(crawldb, options, config, runner);
  fmt::print("Duplicates: {}, of which {} new; restored: {}\n", WithCommas(report.duplicates),
             WithCommas(report.marked), WithCommas(report.restored));
  return 0;
}

}  // namespace

Command InjectCommand() {
  return {
      "inject", "add seed URLs to a crawldb",
      "nutch inject CRAWLDB SEEDS [-overwrite | -update] [-noFilter] [-noNormalize] [-filterNormalizeAll]",
      RunInject};
}

Command GenerateCommand() {
  return {"generate", "make a segment of the best URLs that are due",
          "nutch generate CRAWLDB SEGMENTS_DIR [-topN N] [-numFetchers N] [-maxNumSegments N] [-adddays N]\n"
          "            [-expr EXPRESSION] [-hostdb HOSTDB] [-noFilter] [-noNorm] [-force]",
          RunGenerate};
}

Command UpdateDbCommand() {
  return {"updatedb", "merge what segments fetched and found into a crawldb",
          "nutch updatedb CRAWLDB (SEGMENT... | -dir SEGMENTS_DIR) [-normalize] [-filter] [-noAdditions] "
          "[-force]",
          RunUpdateDb};
}

Command DedupCommand() {
  return {
      "dedup", "mark pages with the same content as duplicates",
      "nutch dedup CRAWLDB [-group none|host|domain] [-compareOrder score,httpsOverHttp,fetchTime,urlLength]",
      RunDedup};
}

}  // namespace nuthatch
