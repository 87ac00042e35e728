#include "cli/commands.h"

namespace nuthatch {

std::vector<CommandGroup> CommandGroups() {
  return {
      {"Crawl and search",
       {CrawlCommand(), SearchCommand(), ServeCommand(), StatusCommand(), WhyCommand(), RemoveCommand()}},
      {"Data in and out", {ImportCommand(), ExportCommand(), WarcCommand(), StreamCommand()}},
      {"Several machines", {NodeCommand(), DeployCommand()}},
      {"A crawl, step by step",
       {InjectCommand(), SitemapCommand(), GenerateCommand(), FreeGenCommand(), FetchCommand(),
        ParseCommand(), UpdateDbCommand(), InvertLinksCommand(), DedupCommand(), IndexCommand(),
        CleanCommand()}},
      {"Look inside",
       {HistoryCommand(), ReadDbCommand(), ReadSegCommand(), ReadLinkDbCommand(), ReadHostDbCommand(),
        DomainStatsCommand(), ShardsCommand(), CheckCommand()}},
      {"Merge and tidy", {MergeDbCommand(), MergeSegsCommand(), MergeLinkDbCommand(), UpdateHostDbCommand()}},
      {"Link analysis", {WebGraphCommand(), LinkRankCommand(), ScoreUpdaterCommand(), NodeDumperCommand()}},
      {"Try out and set up",
       {ParseCheckerCommand(), IndexCheckerCommand(), FilterCheckerCommand(), NormalizerCheckerCommand(),
        RobotsParserCommand(), ShowPropertiesCommand(), CompletionCommand()}},
      {"", {ParserWorkerCommand(), HadoopTaskCommand(), ManPageCommand()}},
  };
}

std::vector<Command> AllCommands() {
  std::vector<Command> all;
  for (const CommandGroup& group : CommandGroups())
    all.insert(all.end(), group.commands.begin(), group.commands.end());
  return all;
}

}  // namespace nuthatch
