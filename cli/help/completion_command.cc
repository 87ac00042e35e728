#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"

namespace nuthatch {
namespace {

// Both scripts ask the program, so they never fall behind it. With no answer, the shell offers files.
constexpr std::string_view kBashCompletion = R"(_nutch() {
  mapfile -t COMPREPLY < <("$1" completion -words -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _nutch nutch
)";

constexpr std::string_view kZshCompletion = R"zsh(#compdef nutch
local -a offers
offers=(${(f)"$("${words[1]}" completion -words -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (( $#offers )); then compadd -a offers; else _files; fi
)zsh";

bool IsUsageFlag(std::string_view word) {
  const size_t dashes = word.find_first_not_of('-');
  return (dashes == 1 || dashes == 2) && IsAsciiAlpha(word[dashes]);
}

// Less its brackets and punctuation. "a|b" stays one word.
std::vector<std::string> WordsOfUsage(std::string_view usage) {
  std::string text(usage);
  std::replace_if(
      text.begin(), text.end(), [](char c) { return std::string_view("\n[](),.:;`").contains(c); }, ' ');
  const std::vector<std::string_view> words = Split(text, ' ');
  return {words.begin(), words.end()};
}

// The flags, or the choices such as "prefix|host" that the usage puts after `previous`.
std::set<std::string> OffersOfUsage(std::string_view usage, std::string_view previous, bool wants_flag) {
  const std::vector<std::string> words = WordsOfUsage(usage);
  std::set<std::string> offers;
  if (wants_flag) offers = {"-D", "-help"};
  for (size_t i = 1; i < words.size(); ++i) {
    const bool has_choices = words[i - 1] == previous && words[i].contains('|');
    for (const std::string_view choice : Split(words[i], '|')) {
      if (wants_flag ? IsUsageFlag(choice) : has_choices && ToLowerAscii(choice) == choice)
        offers.emplace(choice);
    }
  }
  return offers;
}

// The last of `typed` is the word being completed.
std::set<std::string> OffersFor(const std::vector<std::string>& typed) {
  std::set<std::string> offers;
  if (typed.size() == 1) offers = {"help", "version"};
  for (const Command& command : AllCommands()) {
    if (command.summary.empty()) continue;
    if (typed.size() == 1 || (typed.size() == 2 && typed[0] == "help")) {
      offers.emplace(command.name);
    } else if (command.name == typed[0]) {
      return OffersOfUsage(command.usage, typed[typed.size() - 2], typed.back().starts_with('-'));
    }
  }
  return offers;
}

int RunCompletion(Arguments& arguments, Config&) {
  if (arguments.Flag("words")) {
    const std::vector<std::string> typed = arguments.Rest({}, Arguments::kAnyNumber);
    if (typed.empty()) return 0;
    for (const std::string& offer : OffersFor(typed)) {
      if (offer.starts_with(typed.back())) fmt::print("{}\n", offer);
    }
    return 0;
  }
  const std::string shell = arguments.Rest({"the shell"})[0];
  if (shell != "bash" && shell != "zsh") throw UsageError(fmt::format("no completion for \"{}\"", shell));
  fmt::print("{}", shell == "bash" ? kBashCompletion : kZshCompletion);
  return 0;
}

}  // namespace

Command CompletionCommand() {
  return {"completion", "print a shell's completion script", "nutch completion bash|zsh", RunCompletion};
}

}  // namespace nuthatch
