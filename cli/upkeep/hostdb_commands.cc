#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "crawler/hostdb/domain_stats.h"
#include "crawler/hostdb/read_hostdb.h"
#include "crawler/hostdb/update_hostdb.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

int RunUpdateHostDb(Arguments& arguments, Config& config) {
  const std::string hostdb = arguments.RequiredValue("hostdb");
  const bool all = arguments.Flag("checkAll");
  const HostDbOptions options{.crawldb = arguments.Value("crawldb"),
                              .top_hosts = arguments.Value("tophosts"),
                              .check_new = arguments.Flag("checkNew") || all,
                              .check_known = arguments.Flag("checkKnown") || all,
                              .check_failed = arguments.Flag("checkFailed") || all,
                              .force = arguments.Flag("force"),
                              .filter = arguments.Flag("filter"),
                              .normalize = arguments.Flag("normalize"),
                              .min_urls = arguments.Int("urlLimit", -1).value_or(0)};
  arguments.Rest({});
  Runner runner(config, hostdb);
  fmt::print("Hosts: {}\n", WithCommas(UpdateHostDb(hostdb, options, config, runner)));
  return 0;
}

int RunReadHostDb(Arguments& arguments, Config& config) {
  if (const auto host = arguments.Value("get")) {
    const std::optional<HostDatum> datum = FindHost(arguments.Rest({"HOSTDB"})[0], *host);
    if (datum) fmt::print("{}\n", Printable(datum->Describe()));
    if (!datum) Warn(fmt::format("the hostdb has no host {}", *host));
    return 0;
  }
  HostDumpOptions options{.header = config.Bool("hostdb.dump.field.header", true)};
  if (arguments.Flag("dumpHostnames")) options.fields = HostDumpOptions::Fields::kHostnames;
  if (arguments.Flag("dumpHomepages")) options.fields = HostDumpOptions::Fields::kHomepages;
  if (const auto expression = arguments.Value("expr"))
    options.chooses = CompileHostFormula(*expression, "-expr", config);
  const std::vector<std::string> paths = arguments.Rest({"HOSTDB", "OUT_DIR"});
  DumpHostDb(paths[0], paths[1], options);
  return 0;
}

int RunDomainStats(Arguments& arguments, Config& config) {
  constexpr std::array<std::string_view, 4> kLevels = {"host", "domain", "suffix", "tld"};
  const std::vector<std::string> words = arguments.Rest({"CRAWLDB", "OUT_DIR", "the mode"}, 1);
  const auto* level = std::find(kLevels.begin(), kLevels.end(), ToLowerAscii(words[2]));
  if (level == kLevels.end()) {
    throw UsageError(fmt::format("the mode is host, domain, suffix or tld, not \"{}\"", words[2]));
  }
  const int64_t parts = words.size() > 3 ? ParseInt(words[3]).value_or(0) : 1;
  if (parts < 1 || parts > 1000)
    throw UsageError(fmt::format("PARTS is from 1 to 1000, not \"{}\"", words[3]));
  const std::vector<std::string_view> crawldbs = Split(words[0], ',');
  if (crawldbs.empty()) throw UsageError("CRAWLDB is empty");
  Runner runner(config, words[1]);
  WriteDomainStats({crawldbs.begin(), crawldbs.end()}, words[1],
                   static_cast<SiteLevel>(level - kLevels.begin()), parts, config, runner);
  return 0;
}

}  // namespace

Command UpdateHostDbCommand() {
  return {"updatehostdb", "sum up a crawldb for each host",
          "nutch updatehostdb -hostdb HOSTDB [-crawldb CRAWLDB] [-tophosts FILE] [-urlLimit N] [-normalize] "
          "[-filter]\n"
          "            [-checkAll | -checkNew -checkKnown -checkFailed] [-force]",
          RunUpdateHostDb};
}

Command ReadHostDbCommand() {
  return {"readhostdb", "show or dump a hostdb",
          "nutch readhostdb HOSTDB -get HOST\n"
          "       nutch readhostdb HOSTDB OUT_DIR [-dumpHomepages | -dumpHostnames] [-expr EXPRESSION]",
          RunReadHostDb};
}

Command DomainStatsCommand() {
  return {"domainstats", "count fetched pages by host, domain or suffix",
          "nutch domainstats CRAWLDB[,CRAWLDB...] OUT_DIR host|domain|suffix|tld [PARTS]", RunDomainStats};
}

}  // namespace nuthatch
