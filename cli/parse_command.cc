#include <fmt/core.h>

#include "base/strings.h"
#include "cli/commands.h"
#include "crawler/parse/parse_segment.h"

namespace nuthatch {
namespace {

int RunParse(Arguments& arguments, Config& config) {
  const LinkRules::Options options{.normalize = !arguments.Flag("noNormalize"),
                                   .filter = !arguments.Flag("noFilter")};
  const ParseReport report = ParseSegment(arguments.Rest({"SEGMENT"})[0], config, options);
  fmt::print("Parsed: {}\n{}", WithCommas(report.parsed), report.DescribeLosses());
  return 0;
}

}  // namespace

Command ParseCommand() {
  return {"parse", "find the text and links of a fetched segment's pages",
          "nutch parse SEGMENT [-noFilter] [-noNormalize]", RunParse};
}

}  // namespace nuthatch
