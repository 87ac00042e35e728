#include "crawler/parse/parse_segment.h"

#include <fmt/core.h>

#include <unordered_set>

#include "base/progress.h"
#include "base/strings.h"
#include "crawler/parse/parse_queue.h"
#include "crawler/parse/segment_job.h"
#include "crawler/parse/segment_scope.h"
#include "mapreduce/recipe.h"

namespace nuthatch {
namespace {

// Segments older than the fetch status key hold only successes.
bool WasFetchedSuccessfully(const Content& content) {
  const std::optional<int64_t> status = ParseInt(content.metadata.Get(kFetchStatusKey));
  return !status || *status == static_cast<int64_t>(CrawlStatus::kFetchSuccess);
}

std::vector<std::string> ContentFiles(const std::string& segment) {
  RequireSegment(segment);
  if (!IsFetched(segment)) throw Error(fmt::format("segment {} is not fetched yet", segment));
  const std::string table = JoinPath(segment, kContent);
  if (!Exists(table)) throw Error(fmt::format("segment {} has no content (fetcher.store.content)", segment));
  return PartFiles(table);
}

// Parses the files' pages into the journal of the local segment that `task` names.
ParseReport ParseFiles(const std::vector<std::string>& files, const ParseTask& task, const Config& config,
                       SegmentWriter& writer) {
  SegmentScope scope(task.segment, config);
  std::deque<WorkerProcess> workers = MakeParserWorkers(config);
  std::unordered_set<std::string> parsed_earlier;
  writer.ForEachJournaled([&](const PageRecords::Entry& entry) {
    if (entry.table == SegmentTable::kForParseData) parsed_earlier.emplace(entry.url);
  });

  ParseQueue queue(workers, task, MemoryBudget(config), writer);
  Progress progress("parse", "pages");
  for (const std::string& file : files) {
    for (PartReader part(file, Content::kJavaClass); part.Next();) {
      auto content = part.Read<Content>();
      content.url = part.Key();
      if (!WasFetchedSuccessfully(content) || parsed_earlier.contains(content.url)) continue;
      const size_t body_bytes = content.body.size();
      queue.WaitForRoom();
      queue.Add({.content = std::move(content), .body_bytes = body_bytes});
      progress.Add(1);
    }
  }
  ParseReport report = queue.Finish();
  scope.CatchUpAndSave(writer);
  return report;
}

// A part of `content` has the URLs of the same part of each table, so there is nothing to shuffle.
class PartParser final : public Reducer {
 public:
  PartParser(const std::string& segment, const std::string& file, LinkRules::Options link_options,
             const Config& config, ReduceTask task)
      : file_(file),
        link_options_(link_options),
        config_(config),
        task_(std::move(task)),
        local_(segment, task_.scratch, task_.partition) {}

  void Reduce(std::string_view, Values&) override {}

  void Finish() override {
    SegmentWriter writer(local_.Path(), {.fetch = false});
    const ParseReport report =
        ParseFiles({file_}, {.segment = local_.Path(), .link_options = link_options_}, config_, writer);
    writer.WriteAsPart(task_.directory, task_.partition);
    task_.counters["parsed"] += static_cast<int64_t>(report.parsed);
    task_.counters["not parsed"] += static_cast<int64_t>(report.failed.Total());
    local_.Leave({Encode(report)}, task_.directory);
  }

 private:
  const std::string& file_;
  LinkRules::Options link_options_;
  const Config& config_;
  ReduceTask task_;
  LocalSegment local_;
};

void DefineParse(Job& job, const Config& config, const std::string& segment,
                 const std::vector<std::string>& files, const LinkRules::Options& link_options) {
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<PartParser>(segment, files.at(task.partition), link_options, config, task);
  };
}

}  // namespace

ParseReport ParseSegment(const std::string& segment, const Config& config, LinkRules::Options link_options) {
  const std::vector<std::string> files = ContentFiles(segment);
  SegmentWriter writer(segment, {.fetch = false, .partitions = files.size()});
  ParseReport report = ParseFiles(files, {.segment = segment, .link_options = link_options}, config, writer);
  writer.Commit();
  return report;
}

ParseReport ParseSegment(const std::string& segment, const Config& config, LinkRules::Options link_options,
                         JobRunner& runner) {
  if (!IsRemote(segment)) return ParseSegment(segment, config, link_options);
  const std::vector<std::string> files = ContentFiles(segment);
  static_cast<void>(WorkerProcess(config));  // A bad setting fails here, and not in each task.
  const SegmentTables tables{.fetch = false};
  const DirectoryLock lock(segment);
  tables.RequireAbsent(segment);
  Job job{.name = "parse", .partitions = files.size()};
  SetTasks<DefineParse>(job, config, segment, files, link_options);
  ParseReport report;
  for (const SegmentTaskNote& note : RunSegmentJob(job, segment, tables, runner))
    report.Merge(Decode<ParseReport>(note.report));
  return report;
}

}  // namespace nuthatch
