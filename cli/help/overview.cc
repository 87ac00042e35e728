#include "cli/help/overview.h"

#include <fmt/core.h>

#include "base/version.h"
#include "cli/commands.h"

namespace nuthatch {

std::string Overview() {
  std::string text = fmt::format(
      "Nuthatch {}: a polite web crawler and search service\n\nUsage: nutch COMMAND [-D name=value]... "
      "ARGUMENTS\n",
      Version());
  for (const auto& [title, commands] : CommandGroups()) {
    if (title.empty()) continue;
    text += fmt::format("\n{}\n", title);
    for (const Command& command : commands)
      text += fmt::format("  {:<19}{}\n", command.name, command.summary);
  }
  return text + "\n`nutch help COMMAND` shows a command's arguments.\n";
}

}  // namespace nuthatch
