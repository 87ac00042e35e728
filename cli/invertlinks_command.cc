#include <fmt/core.h>

#include "base/strings.h"
#include "cli/commands.h"
#include "cli/segment_arguments.h"
#include "crawler/db/invert.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

int RunInvertLinks(Arguments& arguments, Config& config) {
  const InvertOptions options{.force = arguments.Flag("force"),
                              .normalize = !arguments.Flag("noNormalize"),
                              .filter = !arguments.Flag("noFilter")};
  const auto [linkdb, segments] = TakeTargetAndSegments(arguments, "LINKDB");
  Runner runner(config, linkdb);
  fmt::print("URLs with inlinks: {}\n", WithCommas(InvertLinks(linkdb, segments, options, config, runner)));
  return 0;
}

}  // namespace

Command InvertLinksCommand() {
  return {"invertlinks", "add segments' links to a linkdb",
          "nutch invertlinks LINKDB (SEGMENT... | -dir SEGMENTS_DIR) [-noNormalize] [-noFilter] [-force]",
          RunInvertLinks};
}

}  // namespace nuthatch
