#include "crawler/db/compact.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "base/clock.h"
#include "base/config.h"
#include "base/directory.h"
#include "base/strings.h"
#include "crawler/db/compact_job.h"
#include "crawler/fetch/rest_log.h"
#include "crawler/url/scope.h"
#include "segment/layout.h"

namespace nuthatch {
namespace {

// In a segment that compaction wrote: the names of those whose latest bodies it took over, a line each.
constexpr std::string_view kCompactedMark = "compacted";

// Beside the segments: the time before which history may be gone.
constexpr std::string_view kHistoryStartFile = ".compacted";

// In the crawldb's directory: the segments' size after the last full compaction.
constexpr std::string_view kSettledSizeFile = ".segment-bytes";

constexpr uint64_t kLeastBytesWorthCompacting = 1 << 20;
constexpr size_t kMostLooseSegments = 32;
constexpr size_t kSegmentNameBytes = 14;

struct SizedSegment {
  std::string path;
  uint64_t bytes = 0;
};

uint64_t TotalBytes(const std::vector<SizedSegment>& segments) {
  return std::accumulate(segments.begin(), segments.end(), uint64_t{0},
                         [](uint64_t sum, const SizedSegment& segment) { return sum + segment.bytes; });
}

SizedSegment Measured(const std::string& path) {
  SizedSegment segment{path};
  for (const std::string_view table :
       {kCrawlGenerate, kCrawlFetch, kContent, kCrawlParse, kParseData, kParseText}) {
    if (Exists(JoinPath(path, table))) segment.bytes += TableBytes(JoinPath(path, table));
  }
  return segment;
}

// Our `generate` leaves a scope in each segment. One that keeps a host's rest must outlast it.
bool MayCompact(const std::string& segment) {
  const bool is_ours = Exists(JoinPath(segment, kScopeFileName)) && Exists(JoinPath(segment, kCrawlGenerate));
  return (is_ours || IsCompacted(segment)) && !Exists(JoinPath(segment, kImportedMark)) &&
         !RestLog::IsResting(segment);
}

// Leaves out each segment that outweighs all smaller ones, so that a byte is seldom rewritten.
void KeepSmallSegments(std::vector<SizedSegment>& segments) {
  std::sort(segments.begin(), segments.end(), [](const auto& a, const auto& b) { return a.bytes < b.bytes; });
  while (segments.size() > kMostLooseSegments / 2 && 2 * segments.back().bytes > TotalBytes(segments))
    segments.pop_back();
}

std::optional<int64_t> ReadNumberFile(const std::string& path) {
  return Exists(path) ? ParseInt(Trim(ReadFile(path))) : std::nullopt;
}

// Returns the new segments. Their names sort where the newest of the old ones did, the latest versions last.
std::vector<SizedSegment> Rewrite(const std::string& crawldb, const std::vector<SizedSegment>& old,
                                  const CompactSettings& settings, const Config& config, JobRunner& runner) {
  std::vector<std::string> paths(old.size());
  std::transform(old.begin(), old.end(), paths.begin(), std::mem_fn(&SizedSegment::path));
  std::sort(paths.begin(), paths.end());
  const std::string directory = ParentPath(paths[0]);
  const ScratchDirectory work(JoinPath(directory, ".compact"));
  const Counters counters =
      runner.Run(MakeCompactJob(CurrentTable(crawldb, "crawldb"), paths,
                                runner.PartitionsFor(TotalBytes(old)), settings, config),
                 work.Path());

  const std::string history_file = JoinPath(directory, kHistoryStartFile);
  ReplaceFile(history_file,
              std::to_string(std::max(settings.history_start, ReadNumberFile(history_file).value_or(0))));
  const std::string stem =
      fmt::format("{}-{}", BaseName(paths.back()).substr(0, kSegmentNameBytes), NowMillis());
  std::vector<SizedSegment> written;
  for (size_t layer = 0; HasLayer(counters, layer); ++layer) {
    const std::string staged = JoinPath(work.Path(), std::to_string(layer));
    std::string sources;
    for (const std::string& part : PartFiles(JoinPath(staged, kSourcesOutput))) sources += ReadFile(part);
    RemoveAll(JoinPath(staged, kSourcesOutput));
    WriteFile(JoinPath(staged, kCompactedMark), sources);
    const std::string target = JoinPath(directory, fmt::format("{}-{}", stem, 999 - layer));
    PublishTree(staged, target);
    written.push_back(Measured(target));
  }
  // Oldest first, so that a page's absence never goes before the page.
  for (const std::string& path : paths) Rename(path, JoinPath(work.Path(), "old-" + BaseName(path)));
  SyncPath(directory);
  return written;
}

}  // namespace

bool IsCompacted(const std::string& segment) { return Exists(JoinPath(segment, kCompactedMark)); }

std::vector<std::string> SegmentsWithBodies(const std::string& segments_directory) {
  std::vector<std::string> names;
  for (const std::string& segment : ListSegments(segments_directory)) {
    // What lies beside a segment may not be ours to read.
    const std::string bodies = JoinPath(segment, kContent);
    if (!(IsRemote(bodies) ? Exists(bodies) : access(bodies.c_str(), R_OK) == 0) || !IsParsed(segment))
      continue;
    const std::string lines =
        IsCompacted(segment) ? ReadFile(JoinPath(segment, kCompactedMark)) : BaseName(segment);
    for (const std::string_view name : Split(lines, '\n')) names.emplace_back(name);
  }
  return names;
}

CompactReport CompactSegments(const std::string& crawldb, const std::vector<std::string>& segments,
                              const Config& config, JobRunner& runner) {
  const CompactSettings settings{
      NowMillis() -
          static_cast<int64_t>(config.Double("segment.history.days", 30, 0, 1e4) * kSecondsPerDay * 1000),
      static_cast<size_t>(config.Int("segment.history.versions", 10, 1, 100))};
  std::vector<SizedSegment> chosen;
  for (const std::string& segment : segments) {
    if (MayCompact(segment)) chosen.push_back(Measured(segment));
  }
  if (chosen.empty() || !config.Bool("segment.compact", true)) return {};

  const std::string size_file = JoinPath(crawldb, kSettledSizeFile);
  const std::optional<int64_t> settled = ReadNumberFile(size_file);
  if (!settled) {  // A first crawl has nothing to drop.
    ReplaceFile(size_file, std::to_string(TotalBytes(chosen)));
    return {};
  }
  const bool has_doubled = TotalBytes(chosen) > std::max<uint64_t>(2 * *settled, kLeastBytesWorthCompacting);
  if (!has_doubled) {
    if (chosen.size() <= kMostLooseSegments + settings.most_versions) return {};
    KeepSmallSegments(chosen);
  }
  const std::vector<SizedSegment> written = Rewrite(crawldb, chosen, settings, config, runner);
  if (has_doubled) ReplaceFile(size_file, std::to_string(TotalBytes(written)));
  return {chosen.size(), written.size(), TotalBytes(chosen), TotalBytes(written)};
}

}  // namespace nuthatch
