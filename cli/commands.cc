#include "cli/commands.h"

namespace nuthatch {

std::vector<Command> AllCommands() {
  return {CrawlCommand(),  SearchCommand(),       ServeCommand(),       NodeCommand(),
          DeployCommand(), InjectCommand(),       GenerateCommand(),    FetchCommand(),
          ParseCommand(),  UpdateDbCommand(),     InvertLinksCommand(), DedupCommand(),
          IndexCommand(),  ReadDbCommand(),       ReadSegCommand(),     ReadLinkDbCommand(),
          ShardsCommand(), RobotsParserCommand(), ParserWorkerCommand()};
}

}  // namespace nuthatch
