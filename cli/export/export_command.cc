#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/join_files.h"
#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/export/export_job.h"
#include "cli/export/output_directory.h"
#include "cli/export/times.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

TableFormat TakeTableFormat(Arguments& arguments) {
  const std::string name = arguments.Value("format").value_or("jsonl");
  if (const std::optional<TableFormat> format = TableFormat::Find(name)) return *format;
  throw UsageError(fmt::format("-format takes jsonl, csv or hive, not \"{}\"", name));
}

// A time that no export printed is answered from the segments' fetch times, as far as they reach.
void CheckSince(int64_t since, const ExportLedger& ledger, const std::string& crawl) {
  const std::vector<int64_t>& times = ledger.Times();
  if (std::binary_search(times.begin(), times.end(), since)) return;
  const std::string file = JoinPath(crawl, "segments/.compacted");
  if ((times.empty() || since < times[0]) && Exists(file)) {
    const std::optional<int64_t> kept_from = ParseInt(Trim(ReadFile(file)));
    if (!kept_from) throw CorruptError(file, 0, "not a time");
    if (since < *kept_from) {
      throw Error(
          fmt::format("-since {} is too early: deletions are known only from {} (segment.history.days). "
                      "Export everything, without -since",
                      IsoTime(since), IsoTime(times.empty() ? *kept_from : std::min(*kept_from, times[0]))));
    }
  }
  Warn(fmt::format(
      "{} is {}", IsoTime(since),
      since > ledger.Now()
          ? "in the future"
          : "not a time that an export of this crawl printed, so changes are dated by their fetches"));
}

void ReportExport(const Counters& counters, const ExportOptions& options, const std::string& out) {
  const auto counted = [&](std::string_view plural) {
    const int64_t count = CounterValue(counters, plural);
    return fmt::format("{} {}", WithCommas(count), plural.substr(0, plural.size() - (count == 1 ? 1 : 0)));
  };
  Log(fmt::format("Exported {}{} and {} to {}", counted(kExportedPagesCounter),
                  options.since ? ", " + counted(kExportedDeletionsCounter) : "",
                  counted(kExportedLinksCounter), out));
  LogLeftOut(counters);
}

int RunExport(Arguments& arguments, Config& config) {
  const ExportOptions options{TakeTableFormat(arguments), TextForm::Take(arguments),
                              TakeTime(arguments, "since")};
  const std::vector<std::string> paths = arguments.Rest({"CRAWL_DIR", "OUT_DIR"});
  const std::string& crawl = paths[0];
  RequireCrawlWithSegments(crawl);
  const std::string ledger_directory = config.String("export.ledger.dir", JoinPath(crawl, "exports"));
  RequireJoinable(paths[1]);
  Runner runner(config, paths[1]);

  Counters counters;
  std::optional<int64_t> next_since;
  WriteOutputDirectory(paths[1], [&](const std::string& staged, const std::string& location) {
    ExportLedger ledger(ledger_directory, JoinPath(staged, ".work"));
    if (options.since) CheckSince(*options.since, ledger, crawl);
    const CrawlSnapshot snapshot(crawl, JoinPath(ledger.Scratch(), "crawl"));
    const ScratchDirectory shared(JoinPath(staged, ".shared"));
    const auto pages = PageSelection::Of(snapshot, options.text.markdown, shared);
    const Job job = MakeExportJob(pages, ledger, options, pages.Partitions(runner, staged, config), config);
    counters = snapshot.Read(job, runner, staged);
    options.format.finish(staged, job.partitions, {location, options.since.has_value()});
    // The ledger goes first: a time that is printed must be on record.
    if (ledger.IsWritable()) {
      ledger.Publish(JoinPath(staged, kExportMarksOutput));
      next_since = ledger.Now();
    }
    RemoveAll(JoinPath(staged, kExportMarksOutput));
  });

  ReportExport(counters, options, paths[1]);
  if (!next_since) {
    Warn(fmt::format(
        "{} cannot be written, so there is no value for -since; export.ledger.dir names another place",
        ledger_directory));
    return 0;
  }
  if (isatty(STDOUT_FILENO) != 0) Log("To get what changes from now on, pass this to -since:");
  fmt::print("{}\n", IsoTime(*next_since));
  return 0;
}

}  // namespace

Command ExportCommand() {
  return {"export", "write a crawl's pages and links as JSON Lines, CSV or Hive tables",
          "nutch export CRAWL_DIR OUT_DIR [-format jsonl|csv|hive] [-markdown] [-main] [-since TIME]",
          RunExport};
}

}  // namespace nuthatch
