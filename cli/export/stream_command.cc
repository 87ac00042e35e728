#include <fmt/core.h>

#include "base/progress.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/export/output_directory.h"
#include "cli/export/stream_files.h"
#include "cli/export/stream_jobs.h"
#include "mapreduce/runner.h"

namespace nuthatch {
namespace {

constexpr int64_t kMaxStreamTasks = 1024;

std::optional<ChildProcess::Options> TakeStreamCommand(Arguments& arguments, std::string_view role,
                                                       const Config& config) {
  constexpr const char* kTimeout = "mapreduce.task.timeout";
  const std::optional<std::string> command = arguments.Value(role);
  if (!command) return std::nullopt;
  if (Trim(*command).empty()) throw UsageError(fmt::format("-{} needs a command", role));
  return ChildProcess::Options{
      .command = *command,
      .role = fmt::format("the {}", role),
      .timeout_seconds = static_cast<double>(config.Int(kTimeout, 600'000, 0)) / 1000,
      .timeout_property = kTimeout};
}

int RunStream(Arguments& arguments, Config& config) {
  std::optional<ChildProcess::Options> mapper = TakeStreamCommand(arguments, "mapper", config);
  std::optional<ChildProcess::Options> reducer = TakeStreamCommand(arguments, "reducer", config);
  const std::optional<int64_t> map_tasks = arguments.Int("numMapTasks", 1, kMaxStreamTasks);
  const std::optional<int64_t> reduce_tasks =
      arguments.Int("numReduceTasks", reducer ? 1 : 0, kMaxStreamTasks);
  const TextForm text = TextForm::Take(arguments);
  StreamFiles files(arguments);
  const std::vector<std::string> paths = arguments.Rest({"CRAWL_DIR", "OUT_DIR"});
  if (!mapper) throw UsageError("-mapper is missing");
  if (!reducer && reduce_tasks > 0) throw UsageError("-numReduceTasks needs -reducer");
  RequireCrawlWithSegments(paths[0]);
  Runner runner(config, paths[1]);
  files.Gather(IsRemote(paths[1]));
  files.Prepare(*mapper);
  if (reducer) files.Prepare(*reducer);

  Counters mapped;
  Counters last;
  WriteOutputDirectory(paths[1], [&](const std::string& staged, const std::string&) {
    const ScratchDirectory lines(JoinPath(staged, ".lines"));
    const CrawlSnapshot snapshot(paths[0], JoinPath(staged, ".crawl"));
    const ScratchDirectory shared(JoinPath(staged, ".shared"));
    const auto pages = PageSelection::Of(snapshot, text.markdown, shared);
    const size_t partitions = map_tasks ? *map_tasks : pages.Partitions(runner, staged, config);
    Job mapping = MakeStreamMapJob(pages, text, *mapper, reducer.has_value(), partitions, config);
    mapping.files = files.Paths();
    last = mapped = snapshot.Read(mapping, runner, reducer ? lines.Path() : staged);
    if (!reducer) return;
    Job reducing = MakeStreamReduceJob(lines.Path(), *reducer, reduce_tasks.value_or(1), config);
    reducing.files = files.Paths();
    last = runner.Run(reducing, staged);
  });
  Log(fmt::format("Pages read: {}; lines written to {}: {}",
                  WithCommas(CounterValue(mapped, kStreamedPagesCounter)), paths[1],
                  WithCommas(CounterValue(last, kStreamedLinesCounter))));
  LogLeftOut(mapped);
  return 0;
}

}  // namespace

Command StreamCommand() {
  return {"stream", "run your own mapper and reducer commands over a crawl's pages",
          "nutch stream CRAWL_DIR OUT_DIR -mapper COMMAND [-reducer COMMAND] [-numMapTasks N] "
          "[-numReduceTasks N]\n"
          "            [-files FILE,...] [-markdown] [-main]",
          RunStream};
}

}  // namespace nuthatch
