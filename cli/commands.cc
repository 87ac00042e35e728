#include "cli/commands.h"

namespace nuthatch {

std::vector<Command> AllCommands() {
  return {CrawlCommand(),      SearchCommand(), InjectCommand(),       GenerateCommand(),
          FetchCommand(),      ParseCommand(),  UpdateDbCommand(),     InvertLinksCommand(),
          DedupCommand(),      IndexCommand(),  ReadDbCommand(),       ReadSegCommand(),
          ReadLinkDbCommand(), ShardsCommand(), RobotsParserCommand(), ParserWorkerCommand()};
}

}  // namespace nuthatch
