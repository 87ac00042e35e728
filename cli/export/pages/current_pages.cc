#include "cli/export/pages/current_pages.h"

#include <fmt/core.h>

#include <set>

#include "base/progress.h"
#include "base/strings.h"
#include "mapreduce/partitions.h"

namespace nuthatch {

PageSelection PageSelection::Of(const CrawlSnapshot& crawl, bool with_bodies,
                                const ScratchDirectory& shared_scratch) {
  indexer::CrawlSource source = crawl.Source();
  source.add_binary_content = with_bodies;
  indexer::PageInputs tables("", "", source, 0);
  source.segments.clear();
  if (source.crawldb) {
    const std::string scope = JoinPath(*std::exchange(source.crawldb, shared_scratch.Path()), kScopeFileName);
    if (Exists(scope)) CopyTree(scope, JoinPath(shared_scratch.Path(), kScopeFileName));
  }
  return {std::move(tables), std::move(source), shard::Removals::Load(crawl.Crawl()).Text()};
}

size_t PageSelection::Partitions(const JobRunner& runner, const std::string& output,
                                 const Config& config) const {
  uint64_t bytes = 0;
  std::set<size_t> part_counts;
  for (const JobInput& input : tables.inputs) {
    const std::vector<std::string> files = PartFiles(input.path);
    part_counts.insert(files.size());
    bytes += FileSize(files[0]) * files.size();  // A hash makes them alike.
  }
  // On a cluster, tables that are partitioned alike need no shuffle.
  const bool are_alike = part_counts.size() == 1 && *part_counts.begin() > 1;
  if (are_alike && IsRemote(output) && !StatedPartitions(config)) return *part_counts.begin();
  return runner.PartitionsFor(bytes);
}

CurrentPages::CurrentPages(const PageSelection& selection, const Config& config)
    : inputs_(selection.tables),
      rules_(selection.rules_source, config),
      removals_(shard::Removals::Parse(selection.removals, "the list of removed pages")) {}

CurrentPages::Verdict CurrentPages::Judge(std::string_view url, indexer::PageHistory& history) const {
  if (!history.HasVersion()) return {};
  if (removals_.Covers(url)) return {.left_out = "taken down by nutch remove"};
  std::string checked(url);
  if (const auto reason = rules_.CheckHistory(history, checked); !reason.empty()) return {.left_out = reason};

  Verdict verdict{.page = history.ReadVersion()};
  if (!verdict.page) return {.left_out = "that could not be parsed"};
  verdict.left_out = history.HasNoIndexAfter(verdict.page->fetched)
                         ? indexer::kNoIndexReason
                         : indexer::PageRules::CheckParse(verdict.page->data);
  if (!verdict.IsCurrent()) return verdict;
  history.ReadText(*verdict.page);
  verdict.is_duplicate = history.db && !history.IsHeld() && history.db->status == CrawlStatus::kDbDuplicate;
  return verdict;
}

void LogLeftOut(const Counters& counters) {
  std::vector<std::string> reasons;
  for (const auto& [name, count] : counters) {
    if (name.starts_with(kLeftOutCounter))
      reasons.push_back(fmt::format("{} {}", WithCommas(count), name.substr(kLeftOutCounter.size())));
  }
  if (!reasons.empty()) Log(fmt::format("Left out: {}", Join(reasons, ", ")));
}

}  // namespace nuthatch
