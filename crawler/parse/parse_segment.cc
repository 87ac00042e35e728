#include "crawler/parse/parse_segment.h"

#include <fmt/core.h>

#include <unordered_set>

#include "base/directory.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/parse/parse_queue.h"
#include "crawler/parse/segment_scope.h"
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
  SegmentScope scope(segment, config);
  std::deque<WorkerProcess> workers = MakeParserWorkers(config);
  const std::string table = JoinPath(segment, kContent);
  if (!Exists(table)) throw Error(fmt::format("segment {} has no content (fetcher.store.content)", segment));
  SegmentWriter writer(segment, {.fetch = false, .partitions = PartFiles(table).size()});

  std::unordered_set<std::string> parsed_earlier;
  writer.ForEachJournaled([&](const PageRecords::Entry& entry) {
    if (entry.table == SegmentTable::kForParseData) parsed_earlier.emplace(entry.url);
  });

  ParseReport report;
  {
    ParseQueue queue(workers, {.segment = segment, .link_options = link_options}, MemoryBudget(config),
                     writer);
    Progress progress("parse", "pages");
    ForEachRecord<Content>(table, [&](std::string_view url, Content content) {
      content.url = url;
      if (!WasFetchedSuccessfully(content) || parsed_earlier.contains(content.url)) return;
      const size_t body_bytes = content.body.size();
      queue.WaitForRoom();
      queue.Add({.content = std::move(content), .body_bytes = body_bytes});
      progress.Add(1);
    });
    report = queue.Finish();
  }
  scope.CatchUpAndSave(writer);
  writer.Commit();
  return report;
}

}  // namespace nuthatch
