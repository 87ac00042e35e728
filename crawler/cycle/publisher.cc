#include "crawler/cycle/publisher.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/progress.h"
#include "base/strings.h"
#include "crawler/db/compact.h"
#include "crawler/db/invert.h"
#include "crawler/fetch/background.h"
#include "crawler/url/scope.h"
#include "segment/layout.h"
#include "segment/records/parse.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr double kCrawlingPerIndexing = 10;  // By time.
constexpr int kBackgroundNiceness = 19;
constexpr std::string_view kCrawlDbCopy = ".indexed-crawldb";

bool HasParsedPages(const std::string& segment) {
  const std::vector<std::string> parts = PartFiles(JoinPath(segment, kParseData));
  return std::any_of(parts.begin(), parts.end(),
                     [](const std::string& part) { return PartReader(part, ParseData::kJavaClass).Next(); });
}

void CopyCrawlDb(const std::string& from, const std::string& to) {
  for (const std::string_view name : {kCurrent, kScopeFileName}) {
    if (Exists(JoinPath(from, name))) CopyTree(JoinPath(from, name), JoinPath(to, name));
  }
}

}  // namespace

bool Publisher::IsDueInMidRun() {
  if (background_.valid()) {
    if (!IsReady(background_)) return false;
    background_.get();
  }
  return since_last_.Seconds() > std::max(least_seconds_between_, kCrawlingPerIndexing * last_seconds_);
}

void Publisher::PublishInMidRun() {
  if (IsRemote(paths_.crawldb))
    return Index(paths_.crawldb, ParsedSegments());  // A copy is no bargain there.
  auto crawldb = std::make_shared<ScratchDirectory>(JoinPath(paths_.directory, kCrawlDbCopy));
  CopyCrawlDb(paths_.crawldb, crawldb->Path());
  background_ = InBackground(kBackgroundNiceness, [this, crawldb, segments = ParsedSegments()]() mutable {
    Index(std::exchange(crawldb, nullptr)->Path(), segments);
  });
}

void Publisher::Publish() {
  if (background_.valid()) background_.get();
  RemoveAll(JoinPath(paths_.directory, kCrawlDbCopy));  // A killed run may have left it.
  const std::vector<std::string> segments = ParsedSegments();
  Index(paths_.crawldb, segments);
  const CompactReport done = CompactSegments(paths_.crawldb, segments, config_, runner_);
  if (done.segments_before == 0) return;
  Log(fmt::format("Compacted {} segments ({}) into {} ({})", done.segments_before,
                  HumanBytes(done.bytes_before), done.segments_after, HumanBytes(done.bytes_after)));
}

void Publisher::NoteUpToDate() {
  ReplaceFile(paths_.published, std::to_string(NowMillis()));
  BeginRun();
}

std::vector<std::string> Publisher::ParsedSegments() const {
  std::vector<std::string> parsed =
      Exists(paths_.segments) ? ListSegments(paths_.segments) : std::vector<std::string>();
  std::erase_if(parsed, [](const std::string& segment) { return !IsParsed(segment); });
  return parsed;
}

void Publisher::Index(const std::string& crawldb, const std::vector<std::string>& segments) {
  if (segments.empty()) return;
  const Stopwatch stopwatch;
  Deduplicate(crawldb, options_.dedup, config_, runner_);
  Invert(segments);
  options_.index(crawldb, segments);
  last_seconds_ = stopwatch.Seconds();
  NoteUpToDate();
}

void Publisher::Invert(std::vector<std::string> segments) {
  if (Exists(JoinPath(paths_.linkdb, kCurrent))) {
    std::erase_if(segments, [inverted = InvertedSegments(paths_.linkdb)](const std::string& segment) {
      return std::binary_search(inverted.begin(), inverted.end(), BaseName(segment)) ||
             IsCompacted(segment) || !HasParsedPages(segment);
    });
  }
  if (!segments.empty())
    InvertLinks(paths_.linkdb, segments, {.normalize = false, .filter = false}, config_, runner_);
}

}  // namespace nuthatch
