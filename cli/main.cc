#include <fmt/core.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "base/error.h"
#include "base/progress.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/help/overview.h"
#include "cli/help/suggestion.h"
#include "cli/settings/review.h"

namespace nuthatch {
namespace {

// Not 1: scripts read that from `generate` as "nothing is due".
constexpr int kFailure = 255;

int RunCommand(const Command& command, Arguments arguments) {
  try {
    if (arguments.Flag("help") || arguments.Flag("h")) {
      fmt::print("Usage: {}\n", command.usage);
      return 0;
    }
    const char* directory = std::getenv("NUTCH_CONF_DIR");
    Config config = directory != nullptr && *directory != '\0' ? Config::FromDirectory(directory) : Config();
    arguments.TakeProperties(config);
    config.ExpandVariables();
    // The commands that only we run have a parent that has spoken already.
    if (!command.summary.empty()) {
      for (const std::string& remark : ReviewSettings(config)) Warn(remark);
    }
    const int code = command.run(arguments, config);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) ThrowSystemError("write", "standard output");
    return code;
  } catch (const UsageError& error) {
    Log(fmt::format("nutch {}: {}\nUsage: {}", command.name, error.what(), command.usage));
  } catch (const CorruptError& error) {
    Log(fmt::format("nutch {}: {}{}", command.name, error.what(),
                    command.name == "check" ? "" : "; try `nutch check -repair` on its crawl or index"));
  } catch (const std::bad_alloc&) {
    Log(fmt::format("nutch {}: out of memory", command.name));
  } catch (const std::exception& error) {
    Log(fmt::format("nutch {}: {}", command.name, error.what()));
  }
  return kFailure;
}

int RunProgram(std::vector<std::string> words) {
  if (words.empty()) {
    fmt::print(stderr, "{}", Overview());
    return 1;
  }
  if (words[0] == "version" || words[0] == "-version" || words[0] == "--version") {
    fmt::print("Nuthatch {}\n", Version());
    return 0;
  }
  if (words[0] == "help" || words[0] == "-h" || words[0] == "-help" || words[0] == "--help") {
    if (words.size() == 1 || words[1] == "help" || words[1] == "version") {
      fmt::print("{}", Overview());
      return 0;
    }
    words = {words[1], "-help"};
  }
  if (words[0].starts_with('-')) {
    Log(fmt::format("nutch: the command must come before {}\n`nutch help` lists the commands.", words[0]));
    return kFailure;
  }
  std::vector<std::string_view> names;
  for (const Command& command : AllCommands()) {
    if (command.name == words[0]) return RunCommand(command, Arguments({words.begin() + 1, words.end()}));
    if (!command.summary.empty()) names.push_back(command.name);
  }
  Log(fmt::format("nutch: unknown command \"{}\"{}\n`nutch help` lists the commands.", words[0],
                  DidYouMean(words[0], names)));
  return kFailure;
}

}  // namespace
}  // namespace nuthatch

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit becomes a write error that names the file.
  // A reader opens all parts of a table at once, and crawls and servers hold many sockets.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  return nuthatch::RunProgram({argv + 1, argv + argc});
}
