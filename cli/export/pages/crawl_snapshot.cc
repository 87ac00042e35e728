#include "cli/export/pages/crawl_snapshot.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/progress.h"
#include "crawler/url/scope.h"
#include "segment/layout.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr int kSnapshotAttempts = 20;

indexer::CrawlSource SourceIn(const std::string& crawl) {
  indexer::CrawlSource source{.follows_filter_files = true};
  if (const std::string crawldb = JoinPath(crawl, "crawldb"); Exists(JoinPath(crawldb, kCurrent)))
    source.crawldb = crawldb;
  source.segments = ListSegments(JoinPath(crawl, "segments"));
  std::erase_if(source.segments, [](const std::string& each) { return !IsFetched(each) || !IsParsed(each); });
  return source;
}

// Differs once one of the tables has been replaced or removed.
std::string StateOfTables(const indexer::CrawlSource& source) {
  std::string state;
  const auto add = [&state](const std::string& table) {
    const auto [id, time] = VersionOfTable(table);
    state += fmt::format("{} {} {}\n", table, id, time);
  };
  if (source.crawldb) add(JoinPath(*source.crawldb, kCurrent));
  for (const std::string& segment : source.segments) add(JoinPath(segment, kParseData));
  return state;
}

// Links those of `names` that are in `from`, of which the first is a table.
bool LinkEntries(const std::string& from, const std::string& to,
                 std::initializer_list<std::string_view> names) {
  CreateDirectories(to);
  try {
    // Where no link can be made, CopyTree would copy the whole crawl.
    const std::string trial = JoinPath(to, ".trial");
    if (link(PartFiles(JoinPath(from, *names.begin()))[0].c_str(), trial.c_str()) != 0) return false;
    for (const std::string_view name : names) {
      if (Exists(JoinPath(from, name))) CopyTree(JoinPath(from, name), JoinPath(to, name));
    }
  } catch (const Error&) {
    return false;  // It has been replaced meanwhile, or else reading it in place will say what is wrong.
  }
  return true;
}

}  // namespace

void RequireCrawlWithSegments(const std::string& crawl) {
  RequireDirectory(crawl, "crawl");
  if (!IsDirectory(JoinPath(crawl, "segments"))) {
    throw Error(fmt::format("no crawl at {}: it has no segments directory", crawl));
  }
}

CrawlSnapshot::CrawlSnapshot(std::string crawl, const std::string& scratch) : crawl_(std::move(crawl)) {
  if (!IsRemote(crawl_)) scratch_.emplace(LocalScratch(scratch));
  for (const std::string& segment : ListSegments(JoinPath(crawl_, "segments"))) {
    if (IsFetched(segment) && !IsParsed(segment))
      Warn(fmt::format("segment {} has not been parsed, and is left out", segment));
  }
  for (int attempt = 0; attempt < kSnapshotAttempts; ++attempt) {
    source_ = SourceIn(crawl_);
    const std::string state = StateOfTables(source_);
    const bool linked = scratch_ && Link();
    if (state != StateOfTables(SourceIn(crawl_))) continue;
    if (!linked) {
      state_in_place_ = state;
      return;
    }
    if (source_.crawldb) source_.crawldb = JoinPath(scratch_->Path(), "crawldb");
    for (std::string& segment : source_.segments)
      segment = JoinPath(JoinPath(scratch_->Path(), "segments"), BaseName(segment));
    return;
  }
  throw Error(fmt::format("{} changes too quickly to be read; try again later", crawl_));
}

bool CrawlSnapshot::Link() {
  const std::string crawldb = JoinPath(scratch_->Path(), "crawldb");
  const std::string segments = JoinPath(scratch_->Path(), "segments");
  RemoveAll(crawldb);
  RemoveAll(segments);
  if (source_.crawldb && !LinkEntries(*source_.crawldb, crawldb, {kCurrent, kScopeFileName})) return false;
  return std::all_of(source_.segments.begin(), source_.segments.end(), [&](const std::string& segment) {
    return LinkEntries(segment, JoinPath(segments, BaseName(segment)),
                       {kCrawlFetch, kContent, kParseData, kParseText, kImportedMark});
  });
}

Counters CrawlSnapshot::Read(const Job& job, JobRunner& runner, const std::string& output) const {
  Counters counters;
  try {
    counters = runner.Run(job, output);
  } catch (const Error&) {
    Confirm();  // The change would be the true cause.
    throw;
  }
  Confirm();
  return counters;
}

void CrawlSnapshot::Confirm() const {
  if (!state_in_place_ || state_in_place_ == StateOfTables(source_)) return;
  throw Error(fmt::format("{} changed while it was being read, and {}", crawl_,
                          IsRemote(crawl_)
                              ? "HDFS has no hard links to keep its tables by; try again while no "
                                "crawl is running, or read an HDFS snapshot of it"
                              : "hard links to its files could not be made; try again"));
}

}  // namespace nuthatch
