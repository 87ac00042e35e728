#include "crawler/parse/parse_segment.h"

#include <fmt/core.h>

#include <unordered_set>

#include "base/directory.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/parse/parse_queue.h"
#include "segment/layout.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

// Segments older than the fetch status key hold only successes.
bool WasFetchedSuccessfully(const Content& content) {
  const std::optional<int64_t> status = ParseInt(content.metadata.Get(kFetchStatusKey));
  return !status || *status == static_cast<int64_t>(CrawlStatus::kFetchSuccess);
}

}  // namespace

ParseReport ParseSegment(const std::string& segment, const Config& config, LinkRules::Options link_options) {
  RequireSegment(segment);
  if (!IsFetched(segment)) throw Error(fmt::format("segment {} is not fetched yet", segment));
  static_cast<void>(Scope::Load(segment, config));  // A damaged file is reported here, not by each worker.
  std::deque<WorkerProcess> workers = MakeParserWorkers(config);
  const std::string table = JoinPath(segment, kContent);
  SegmentWriter writer(segment, {.fetch = false, .partitions = PartFiles(table).size()});

  std::unordered_set<std::string> parsed_earlier;
  writer.ForEachJournaled([&](const PageRecords::Entry& entry) {
    if (entry.table == SegmentTable::kParseData) parsed_earlier.emplace(entry.url);
  });

  const ScratchDirectory spool(JoinPath(segment, ".spool"));
  ParseQueue queue(workers, {.segment = segment, .link_options = link_options}, MemoryBudget(config), writer);
  Progress progress("parse", "pages");
  size_t spooled = 0;
  ForEachRecord<Content>(table, [&](std::string_view url, Content content) {
    content.url = url;
    if (!WasFetchedSuccessfully(content) || parsed_earlier.contains(content.url)) return;
    ParseQueue::Job job{.body_bytes = content.body.size()};
    if (job.body_bytes > MemoryBudget::kLargeBodyBytes) {
      job.body_file = JoinPath(spool.Path(), std::to_string(spooled++));
      WriteFile(job.body_file, content.body);
      std::string().swap(content.body);
    }
    job.content = std::move(content);
    queue.WaitForRoom();
    queue.Add(std::move(job));
    progress.Add(1);
  });
  ParseReport report = queue.Finish();
  writer.Commit();
  return report;
}

}  // namespace nuthatch
