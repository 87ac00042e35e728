#include "cli/commands.h"

namespace nuthatch {

std::vector<Command> AllCommands() {
  return {
      // The crawl cycle.

      // Fetching and parsing.
      FetchCommand(), ParseCommand(), ParserWorkerCommand(), RobotsParserCommand(),

      // Indexing.
      IndexCommand(), ShardsCommand(),

      // Searching.
      SearchCommand(),

      // Looking inside a crawl.
  };
}

}  // namespace nuthatch
