#include <fmt/core.h>

#include "base/strings.h"
#include "base/version.h"
#include "cli/commands.h"

namespace nuthatch {
namespace {

constexpr std::string_view kManPageHead = R"(.TH NUTCH 1 "" "Nuthatch {}" "User Commands"
.SH NAME
nutch \- a polite web crawler and search service
.SH SYNOPSIS
.B nutch
.I COMMAND
[\fB\-D\fR \fIname\fR=\fIvalue\fR]...
.I ARGUMENTS
.SH DESCRIPTION
Nuthatch crawls sites, keeps their pages in Apache Nutch's formats, indexes them and serves search.
Flags take one dash or two, in any letter case.
.B \-D
sets a property.
.B nutch help
.I COMMAND
shows a command's arguments.
.SH COMMANDS
)";

constexpr std::string_view kManPageTail = R"(.SH ENVIRONMENT
.TP
.B NUTCH_CONF_DIR
A Nutch configuration directory, with nutch\-site.xml and URL rule files.
.SH EXIT STATUS
0 on success and 255 on failure.
1 when \fBgenerate\fR finds nothing due, \fBhistory\fR no version, \fBcheck\fR damage or \fBstatus \-check\fR a problem.
.SH EXAMPLES
.nf
nutch crawl mycrawl https://docs.example.org/
nutch search mycrawl "vacuum freeze"
nutch serve mycrawl
.fi
.SH SEE ALSO
The manual, in share/doc/nuthatch/ under the prefix where Nuthatch is installed.
)";

// A line that roff takes as text.
std::string RoffText(std::string_view text) {
  std::string roff = "\\&";
  for (const char c : text) roff += c == '\\' ? "\\e" : c == '-' ? "\\-" : std::string(1, c);
  return roff + '\n';
}

// Usage is laid out for a wide terminal: forms of the command, their indented continuations, and flags with
// their meanings in a second column.
std::string RoffOfUsage(std::string_view usage) {
  std::string roff;
  for (const std::string_view line : Split(usage, '\n')) {
    const bool is_indented = usage.substr(0, line.data() - usage.data()).ends_with("    ");
    if (const size_t gap = line.find("  "); gap != line.npos) {
      roff += ".TP\n" + RoffText(line.substr(0, gap)) + RoffText(Trim(line.substr(gap)));
    } else {
      roff += (is_indented && !line.starts_with("nutch ") ? "" : ".HP 4\n") + RoffText(line);
    }
  }
  return roff;
}

int RunManPage(Arguments& arguments, Config&) {
  arguments.Rest({});
  fmt::print(kManPageHead, Version());
  for (const Command& command : AllCommands()) {
    if (command.summary.empty()) continue;
    fmt::print(".SS {}\n{}.na\n.nh\n{}.hy\n.ad\n", command.name, RoffText(command.summary),
               RoffOfUsage(command.usage));
  }
  fmt::print("{}", kManPageTail);
  return 0;
}

}  // namespace

Command ManPageCommand() { return {"man-page", "", "nutch man-page (run by the build)", RunManPage}; }

}  // namespace nuthatch
