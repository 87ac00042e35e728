#pragma once

#include <string_view>
#include <vector>

#include "base/config.h"
#include "cli/arguments.h"

namespace nuthatch {

struct Command {
  std::string_view name;
  std::string_view summary;  // One line for `nutch help`; empty for a command that only we run.
  std::string_view usage;    // Starts with "nutch NAME" and has no final line end.

  // Returns the exit code; a thrown Error exits with 255, as Nutch's failures do. `config` holds
  // NUTCH_CONF_DIR's properties and the -D ones.
  int (*run)(Arguments& arguments, Config& config);
};

struct CommandGroup {
  std::string_view title;  // Empty for the commands that only we run.
  std::vector<Command> commands;
};

// Both are in the order that `nutch help` lists them.
std::vector<CommandGroup> CommandGroups();
std::vector<Command> AllCommands();

Command CrawlCommand();
Command SearchCommand();
Command ServeCommand();
Command StatusCommand();
Command WhyCommand();
Command RemoveCommand();

Command ImportCommand();
Command ExportCommand();
Command WarcCommand();
Command StreamCommand();

Command NodeCommand();
Command DeployCommand();

Command InjectCommand();
Command SitemapCommand();
Command GenerateCommand();
Command FreeGenCommand();
Command FetchCommand();
Command ParseCommand();
Command UpdateDbCommand();
Command InvertLinksCommand();
Command DedupCommand();
Command IndexCommand();
Command CleanCommand();

Command HistoryCommand();
Command ReadDbCommand();
Command ReadSegCommand();
Command ReadLinkDbCommand();
Command ReadHostDbCommand();
Command DomainStatsCommand();
Command ShardsCommand();
Command CheckCommand();

Command MergeDbCommand();
Command MergeSegsCommand();
Command MergeLinkDbCommand();
Command UpdateHostDbCommand();

Command WebGraphCommand();
Command LinkRankCommand();
Command ScoreUpdaterCommand();
Command NodeDumperCommand();

Command ParseCheckerCommand();
Command IndexCheckerCommand();
Command FilterCheckerCommand();
Command NormalizerCheckerCommand();
Command RobotsParserCommand();
Command ShowPropertiesCommand();
Command CompletionCommand();

Command ParserWorkerCommand();
Command HadoopTaskCommand();
Command ManPageCommand();

}  // namespace nuthatch
