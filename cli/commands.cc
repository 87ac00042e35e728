#include "cli/commands.h"

namespace nuthatch {

std::vector<Command> AllCommands() {
  std::vector<Command> all = {
      CrawlCommand(),        SearchCommand(),      ServeCommand(),  WhyCommand(),
      StatusCommand(),       NodeCommand(),        DeployCommand(), InjectCommand(),
      SitemapCommand(),      GenerateCommand(),    FetchCommand(),  ParseCommand(),
      UpdateDbCommand(),     InvertLinksCommand(), DedupCommand(),  ReadDbCommand(),
      ReadSegCommand(),      ReadLinkDbCommand(),  CheckCommand(),  RobotsParserCommand(),
      ParserWorkerCommand(), HadoopTaskCommand()};
  for (const auto& group : {IndexingCommands(), ArchiveCommands(), ExportCommands(), UpkeepCommands()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

}  // namespace nuthatch
