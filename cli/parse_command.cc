#include <fmt/core.h>

#include "base/strings.h"
#include "cli/commands.h"
#include "crawler/parse/parse_segment.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

int RunParse(Arguments& arguments, Config& config) {
  const LinkRules::Options options{.normalize = !arguments.Flag("noNormalize"),
                                   .filter = !arguments.Flag("noFilter")};
  const std::string segment = arguments.Rest({"SEGMENT"})[0];
  Runner runner(config, segment);
  const ParseReport report = ParseSegment(segment, config, options, runner);
  fmt::print("Parsed: {}\n{}", WithCommas(report.parsed), report.DescribeLosses());
  return 0;
}

}  // namespace

Command ParseCommand() {
  return {"parse", "find the text and links of a fetched segment's pages",
          "nutch parse SEGMENT [-noFilter] [-noNormalize]", RunParse};
}

}  // namespace nuthatch
