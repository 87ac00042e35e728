#include <fmt/core.h>

#include "base/config.h"
#include "base/progress.h"
#include "indexer/indexer.h"
#include "indexer/pages/canonical_job.h"
#include "indexer/pages/catalog_job.h"
#include "indexer/pages/commit_job.h"
#include "indexer/pages/dedup_job.h"
#include "indexer/pages/notebook.h"
#include "indexer/pages/page_document.h"
#include "indexer/pages/page_job.h"
#include "indexer/update/shard_tasks.h"
#include "indexer/writers/feed.h"
#include "segment/layout.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::indexer {
namespace {

// About how much larger pages are in a shard than in a segment's parse_text.
constexpr uint64_t kShardBytesPerTextByte = 3;

void RequireInReachOfTasks(const CrawlSource& source, const std::string& index) {
  std::vector<std::string> paths = source.segments;
  for (const auto& database : {source.crawldb, source.linkdb}) {
    if (database) paths.push_back(*database);
  }
  for (const std::string& path : paths) {
    if (!IsRemote(index) || IsRemote(path)) continue;
    throw Error(
        fmt::format("tasks on the cluster build {}, and cannot read {}; copy the crawl to HDFS, or index it "
                    "here and copy "
                    "the index",
                    index, path));
  }
}

std::vector<std::string> ParsedSegments(const std::vector<std::string>& segments) {
  std::vector<std::string> parsed;
  for (const std::string& segment : segments) {
    RequireSegment(segment);
    if (IsFetched(segment) && IsParsed(segment)) {
      parsed.push_back(segment);
      continue;
    }
    const std::string fault =
        fmt::format("segment {} has not been {}", segment, IsFetched(segment) ? "parsed" : "fetched");
    if (segments.size() == 1) throw Error(fault);
    Warn(fault + ", and is left out");
  }
  return parsed;
}

IndexReport ReportOf(const Counters& counters) {
  IndexReport report{.left_out = {counters.begin(), counters.end()}};
  const auto take = [&](std::string_view counter) {
    report.left_out.erase(std::string(counter));
    return CounterValue(counters, counter);
  };
  report.indexed = take(kIndexedCounter);
  report.unchanged = take(kUnchangedCounter);
  report.removed = take(kRemovedCounter);
  for (const std::string_view counter : {kCanonicalCounter, kListedCounter, kEntriesCounter}) take(counter);
  return report;
}

// The jobs of one run, in order.
class CrawlRun {
 public:
  CrawlRun(const CrawlSource& source, IndexUpdate& update, const Config& config, JobRunner& runner)
      : source_(source),
        update_(update),
        config_(config),
        runner_(runner),
        index_(update.settings().directory),
        cover_(NotebookCover::ReadCurrent(index_)),
        notebook_(update.MakeScratch()) {
    uint64_t input_bytes = 0;
    uint64_t new_bytes = 0;
    for (const std::string& segment : source.segments) {
      const uint64_t bytes = TableBytes(JoinPath(segment, kParseText));
      input_bytes += bytes;
      if (!cover_ || !cover_->segments.contains(BaseName(segment))) new_bytes += bytes;
    }
    update.PlanShards(new_bytes * kShardBytesPerTextByte);
    // On a cluster a reducer's time and disk must be bounded, whichever input is the large one.
    if (IsRemote(index_) && source.crawldb)
      input_bytes += TableBytes(CurrentTable(*source.crawldb, "crawldb"));
    // A multiple of the shards, so that each partition lies within one.
    partitions_ =
        (runner.PartitionsFor(input_bytes) + update.shards() - 1) / update.shards() * update.shards();
  }

  void IndexPages() {
    const std::string entries = NotebookTable(index_, kEntriesTable);
    if (cover_) RunPageJob(entries, "");
    // The documents that a damaged notebook fails to list must not be lost.
    if (!cover_ || CounterValue(counters_, kListedCounter) != cover_->entries) {
      const bool is_first = update_.published().shards.empty();
      RunPageJob(is_first ? "" : Run(MakeCatalogJob(update_, partitions_, config_)), entries);
    }
    for (const auto& [name, kind] : TakeNewFields(counters_)) {
      if (update_.schema().emplace(name, kind).second) continue;
      throw Error(fmt::format(
          "index.command gives \"{}\" values of several kinds; choose one in index.command.fields", name));
    }
    Note(pages_, kLeftOutTable);
  }

  void FindDuplicates(bool finds_near) {
    std::string entries = JoinPath(pages_, kEntriesTable);
    const size_t partitions = runner_.PartitionsFor(TableBytes(entries));
    if (CounterValue(counters_, kCanonicalCounter) > 0) {
      // Read in their own partitions, the entries need no shuffle.
      const std::string output =
          Run(MakeCanonicalJob(entries, IsRemote(index_) ? partitions_ : partitions, config_));
      duplicates_.push_back(Note(output, kByCanonicalTable));
      entries = JoinPath(output, kEntriesTable);
    }
    duplicates_.push_back(Note(Run(MakeDedupJob(entries, partitions, finds_near, config_)), kByTextTable));
    if (finds_near) WriteFile(JoinPath(notebook_, kNearMark), "");
  }

  IndexReport Publish() {
    IndexReport report = ReportOf(counters_);
    const std::string staging = update_.MakeScratch();
    const Job commit = MakeCommitJob(update_, pages_, partitions_, duplicates_, config_);
    report.duplicates = CounterValue(runner_.Run(commit, staging), kHiddenCounter);
    update_.Publish(staging, report);
    for (const auto& [name, kind] : PageSchema()) report.new_fields.erase(name);

    Note(staging, kEntriesTable);
    NotebookCover cover{CounterValue(counters_, kEntriesCounter)};
    if (cover_ && source_.segments.empty()) cover.segments = cover_->segments;
    for (const std::string& segment : source_.segments) cover.segments.insert(BaseName(segment));
    cover.Write(notebook_, index_);
    PublishTree(notebook_, JoinPath(index_, kNotebookDirectory));
    return report;
  }

 private:
  // Returns the job's output.
  std::string Run(const Job& job) {
    std::string output = update_.MakeScratch();
    runner_.Run(job, output);
    return output;
  }

  void RunPageJob(const std::string& catalog, const std::string& notes) {
    pages_ = update_.MakeScratch();
    counters_ = runner_.Run(MakePageJob(catalog, notes, source_, partitions_, update_, config_), pages_);
  }

  // Moves one of a job's tables to the next notebook, and returns its path there.
  std::string Note(const std::string& output, std::string_view table) const {
    std::string path = JoinPath(notebook_, table);
    Rename(JoinPath(output, table), path);
    return path;
  }

  const CrawlSource& source_;
  IndexUpdate& update_;
  const Config& config_;
  JobRunner& runner_;
  std::string index_;
  std::optional<NotebookCover> cover_;
  std::string notebook_;
  size_t partitions_;
  std::string pages_;  // The page job's output.
  Counters counters_;  // And its counters.
  std::vector<std::string> duplicates_;
};

}  // namespace

IndexReport IndexCrawl(const CrawlSource& source, const IndexSettings& settings, const Config& config,
                       JobRunner& runner, const Feed* feed) {
  RequireInReachOfTasks(source, settings.directory);
  // A run that only cleans or removes keeps to the last one's choice.
  const auto usual = [&](std::string_view noted) {
    return !source.segments.empty() || !HoldsPages(settings.directory) ||
           Exists(NotebookTable(settings.directory, noted));
  };
  const bool dedup = config.Bool("index.dedup", usual(kByTextTable));
  const bool finds_near = config.Bool("index.dedup.near", usual(kNearMark));
  CrawlSource parsed = source;
  parsed.segments = ParsedSegments(source.segments);

  IndexUpdate update(settings, shard::kAnalyzerVersion);
  AddPageFields(PageOptions(config), update.schema());
  update.schema() = DocumentCommandOptions(config, update.schema()).schema;
  CrawlRun run(parsed, update, config, runner);
  run.IndexPages();
  if (dedup) run.FindDuplicates(finds_near);
  IndexReport report = run.Publish();
  if (feed != nullptr) FeedEngines(*feed, parsed, update, config, runner, report);
  return report;
}

bool HoldsPages(const std::string& index) { return Exists(JoinPath(index, kNotebookDirectory)); }

}  // namespace nuthatch::indexer
