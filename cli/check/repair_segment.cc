#include <fmt/core.h>

#include <set>

#include "base/clock.h"
#include "base/strings.h"
#include "cli/check/repair.h"
#include "cli/check/replacement.h"
#include "cli/check/salvage.h"
#include "cli/check/verify.h"
#include "crawler/db/compact.h"
#include "crawler/db/page_state.h"
#include "crawler/import/catalog.h"
#include "crawler/parse/parse_segment.h"
#include "crawler/url/scope.h"
#include "mapreduce/runner.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

using UrlSet = std::set<std::string, std::less<>>;

// A body's headers say when and how it was fetched.
std::optional<std::string> FetchOfContent(std::string_view bytes) {
  const auto content = Decode<Content>(bytes);
  const std::optional<int64_t> time = ParseInt(content.metadata.Get(kFetchTimeKey));
  const std::optional<int64_t> status = ParseInt(content.metadata.Get(kFetchStatusKey));
  if (!time || status != static_cast<int64_t>(CrawlStatus::kFetchSuccess)) return std::nullopt;
  return Encode(CrawlDatum{.status = CrawlStatus::kFetchSuccess, .fetch_time = *time});
}

// Makes the pages due, and keeps a 304 from standing in for what was lost.
void FetchAgain(const std::string& crawldb, const UrlSet& urls) {
  const DirectoryLock lock(crawldb);
  const std::vector<std::string> files = PartFiles(JoinPath(crawldb, kCurrent));
  StagingDirectory next(JoinPath(crawldb, kCurrent));
  for (size_t i = 0; i < files.size(); ++i) {
    MapFileWriter writer(JoinPath(next.Path(), PartName(i)), CrawlDatum::kJavaClass, Compression::kNone);
    for (PartReader part(files[i], CrawlDatum::kJavaClass); part.Next();) {
      auto datum = part.Read<CrawlDatum>();
      if (urls.contains(part.Key())) {
        datum.fetch_time = std::min(datum.fetch_time, NowMillis());
        EraseValidators(datum.metadata);
      }
      writer.Append(part.Key(), Encode(datum));
    }
    writer.Close();
  }
  next.Publish();
}

class SegmentRepair {
 public:
  SegmentRepair(const std::string& segment, const Config& config)
      : segment_(segment), config_(config), replacement_(segment) {}

  void Run(const std::vector<Flaw>& flaws) {
    for (const SegmentTableKind& kind : kSegmentTableKinds) {
      if (NeedsSalvage(JoinPath(segment_, kind.name), flaws)) Mend(kind);
    }
    // First, so that a repair that is killed here still has its cause.
    const std::string crawldb = JoinPath(ParentPath(ParentPath(segment_)), "crawldb");
    const bool may_refetch =
        !Exists(JoinPath(segment_, kImportedMark)) && Exists(JoinPath(crawldb, kCurrent));
    if (!lost_.empty() && may_refetch) FetchAgain(crawldb, lost_);
    for (const auto& [table, report] : mended_) {
      fmt::print("Salvaged {}: kept {} records, and made {} again{}\n", table, WithCommas(report.kept),
                 WithCommas(report.restored), replacement_.Publish(table));
    }
    for (const std::string& file : ImportMarkFiles(segment_)) {
      if (!NeedsSalvage(file, flaws)) continue;
      WriteFile(replacement_.Scratch(BaseName(file)), "");
      fmt::print("Emptied {}, so a later import takes its captures for new{}\n", file,
                 replacement_.Publish(file));
    }
    for (const std::string& url : lost_) {
      fmt::print("Lost{}: {}\n", may_refetch ? ", and due to be fetched again" : "", Printable(url));
    }
  }

 private:
  // The mended table, if there is one. Empty if there is no sound one.
  std::string Sound(std::string_view name) const {
    if (Exists(replacement_.Scratch(name))) return replacement_.Scratch(name);
    return IsSoundTable(JoinPath(segment_, name)) ? JoinPath(segment_, name) : "";
  }

  // That table of a copy of the segment that is parsed anew. Empty if the bodies were not kept.
  std::string Reparsed(std::string_view name) const {
    const std::string copy = replacement_.Scratch("parsed");
    if (Exists(copy)) return JoinPath(copy, name);
    const std::string content = Sound(kContent);
    const std::string fetches = Sound(kCrawlFetch);
    if (content.empty() || fetches.empty()) return "";
    CreateDirectories(copy);
    CopyTree(content, JoinPath(copy, kContent));
    CopyTree(fetches, JoinPath(copy, kCrawlFetch));
    if (const std::string scope = JoinPath(segment_, kScopeFileName); Exists(scope)) {
      CopyTree(scope, JoinPath(copy, kScopeFileName));
    }
    Runner runner(config_, copy);
    ParseSegment(copy, config_, {}, runner);
    return JoinPath(copy, name);
  }

  void Mend(const SegmentTableKind& kind) {
    const std::string table = JoinPath(segment_, kind.name);
    Salvage salvage{.table = table, .java_class = kind.java_class, .is_sorted = kind.is_sorted};
    if (!kind.is_sorted || kind.name == kCrawlFetch) salvage.compression = Compression::kBlock;
    if (kind.name == kCrawlFetch) {
      salvage.spare_table = Sound(kContent);
      salvage.derive = FetchOfContent;
    } else if (kind.is_from_parse) {
      salvage.spare_table = Reparsed(kind.name);
    }
    // A compacted segment's crawl_parse is empty on purpose, and a fresh one would count its links twice.
    const bool takes_spare = !kind.is_sorted && !salvage.spare_table.empty() && !IsCompacted(segment_);
    if (takes_spare) salvage.table = salvage.spare_table;

    const UrlSet fetched = kind.is_sorted ? FetchedUrls() : UrlSet();
    salvage.is_known_key = [&fetched](std::string_view key) { return fetched.contains(key); };
    const std::string output = replacement_.Scratch(kind.name);
    SalvageReport report = SalvageTable(salvage, output);
    if (takes_spare) std::swap(report.kept, report.restored);
    mended_.emplace_back(table, report);

    UrlSet missing = fetched;
    for (const std::string& file : PartFiles(output)) {
      for (SequenceReader part(file); part.Next();) missing.erase(std::string(part.Key()));
    }
    lost_.merge(missing);
  }

  UrlSet FetchedUrls() const {
    UrlSet urls;
    if (const std::string fetches = Sound(kCrawlFetch); !fetches.empty()) {
      ForEachRecord<CrawlDatum>(fetches, [&urls](std::string_view url, const CrawlDatum& fetch) {
        if (fetch.status == CrawlStatus::kFetchSuccess) urls.emplace(url);
      });
    }
    return urls;
  }

  const std::string& segment_;
  const Config& config_;
  Replacement replacement_;
  std::vector<std::pair<std::string, SalvageReport>> mended_;
  UrlSet lost_;
};

}  // namespace

void RepairSegment(const std::string& segment, const std::vector<Flaw>& flaws, const Config& config) {
  SegmentRepair(segment, config).Run(flaws);
}

}  // namespace nuthatch
