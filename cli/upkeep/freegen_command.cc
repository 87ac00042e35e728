#include <fmt/core.h>

#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "crawler/db/free_generate.h"
#include "crawler/db/generate.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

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

Command FreeGenCommand() {
  return {"freegen", "make a segment from a list of URLs",
          "nutch freegen URLS SEGMENTS_DIR [-normalize] [-filter] [-numFetchers N]", RunFreeGen};
}

}  // namespace nuthatch
