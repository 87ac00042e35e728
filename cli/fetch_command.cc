#include <fmt/core.h>

#include "cli/commands.h"
#include "crawler/fetch/fetch_job.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

int RunFetch(Arguments& arguments, Config& config) {
  if (const auto threads = arguments.Int("threads", 1)) {
    config.Set("fetcher.threads.fetch", std::to_string(*threads), "-threads");
  }
  const std::string segment = arguments.Rest({"SEGMENT"})[0];
  Runner runner(config, segment);
  fmt::print("{}", SegmentFetcher(segment, config, runner).Fetch(segment).Describe());
  return 0;
}

}  // namespace

Command FetchCommand() {
  return {"fetch", "fetch a segment's pages", "nutch fetch SEGMENT [-threads N]", RunFetch};
}

}  // namespace nuthatch
