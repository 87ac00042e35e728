#include <fmt/core.h>

#include "archive/import/import.h"
#include "base/strings.h"
#include "cli/commands.h"

namespace nuthatch {
namespace {

int RunImport(Arguments& arguments, Config& config) {
  const std::vector<std::string> words = arguments.Rest({"SEGMENTS_DIR", "FILE"}, Arguments::kAnyNumber);
  const archive::ImportSummary summary =
      archive::ImportArchives(words[0], {words.begin() + 1, words.end()}, config);
  fmt::print("{}", summary.Describe());
  if (const uint64_t damaged = summary.findings.damaged; damaged > 0) {
    throw Error(fmt::format("{} damaged record{} left out; the rest is imported", WithCommas(damaged),
                            damaged == 1 ? " is" : "s are"));
  }
  return 0;
}

}  // namespace

Command ImportCommand() {
  return {"import", "make segments of WARC, ARC or JSON Lines files",
          "nutch import SEGMENTS_DIR (FILE | DIRECTORY | -)...", RunImport};
}

}  // namespace nuthatch
