#include <fmt/core.h>

#include "archive/write/export.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/segment_arguments.h"

namespace nuthatch {
namespace {

constexpr std::string_view kWarcUsage =
    "nutch warc (OUT_DIR | FILE.warc | FILE.warc.gz | -) (SEGMENT... | -dir SEGMENTS_DIR) [-gzip]\n"
    "            [-onlySuccessfulResponses] [-includeParseData] [-includeParseText]";

int RunWarc(Arguments& arguments, Config& config) {
  const archive::WarcOptions options{.only_successful = arguments.Flag("onlySuccessfulResponses"),
                                     .parse_data = arguments.Flag("includeParseData"),
                                     .parse_text = arguments.Flag("includeParseText"),
                                     .gzip = arguments.Flag("gzip")};
  const auto [output, segments] = TakeTargetAndSegments(arguments, "OUTPUT");
  const archive::WarcSummary summary = archive::ExportWarc(output, segments, options, config);
  if (output == "-") return 0;
  fmt::print("Wrote {} response{} to {}\n", WithCommas(summary.responses), summary.responses == 1 ? "" : "s",
             summary.file);
  if (summary.taken_down > 0) fmt::print("Left out, as taken down: {}\n", WithCommas(summary.taken_down));
  return 0;
}

}  // namespace

Command WarcCommand() { return {"warc", "write segments' pages as a WARC file", kWarcUsage, RunWarc}; }

}  // namespace nuthatch
