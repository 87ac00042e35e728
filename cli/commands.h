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

// In the order that `nutch help` lists them.
std::vector<Command> AllCommands();

// Each is defined in the folder of that name.
std::vector<Command> ArchiveCommands();
std::vector<Command> ExportCommands();
std::vector<Command> IndexingCommands();
std::vector<Command> UpkeepCommands();

Command CrawlCommand();
Command SearchCommand();
Command WhyCommand();
Command StatusCommand();
Command CheckCommand();
Command SitemapCommand();
Command ServeCommand();
Command NodeCommand();
Command DeployCommand();
Command InjectCommand();
Command GenerateCommand();
Command FetchCommand();
Command ParseCommand();
Command UpdateDbCommand();
Command InvertLinksCommand();
Command DedupCommand();
Command ReadDbCommand();
Command ReadSegCommand();
Command ReadLinkDbCommand();
Command RobotsParserCommand();
Command ParserWorkerCommand();
Command HadoopTaskCommand();

}  // namespace nuthatch
