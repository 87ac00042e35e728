#include "crawler/db/generate.h"

#include <deque>
#include <unordered_map>

#include "base/clock.h"
#include "base/config.h"
#include "base/strings.h"
#include "crawler/db/amend.h"
#include "crawler/db/selector.h"
#include "crawler/db/sort_keys.h"
#include "crawler/db/url_check.h"
#include "crawler/url/host.h"
#include "crawler/url/scope.h"
#include "crawler/url/url.h"
#include "segment/layout.h"

// The key is a score rank and a hash of the URL, which mixes hosts among equal scores. A value is the URL, as
// a Text, and its datum.

namespace nuthatch {
namespace {

struct GenerateSettings {
  GenerateOptions options;
  Selector selector;
  UrlCheck check;
  Scope scope;
  int64_t max_per_site;  // In each segment; negative for no limit.
  bool counts_domains;
  bool partitions_domains;
  int64_t now;
};

class DueMapper final : public Mapper {
 public:
  explicit DueMapper(const GenerateSettings& settings)
      : settings_(settings),
        check_(settings.check),
        cutoff_(settings.max_per_site < 0 && settings.options.top_n <= INT32_MAX
                    ? settings.options.top_n * settings.options.segments
                    : UINT64_MAX) {}

  void Map(std::string_view url, std::string_view bytes, Emitter& out) override {
    const CrawlDatum datum = CrawlDatum::Peek(bytes);
    const Selector::Verdict verdict = settings_.selector.Judge(url, datum, bytes);
    if (verdict == Selector::Verdict::kWait) return;
    // Seeds that are not due come last, or a long seed list would fill every round.
    const uint32_t score_rank = verdict == Selector::Verdict::kDue ? ScoreRank(datum.score) : UINT32_MAX;
    const uint64_t rank = uint64_t{score_rank} << 32 | Crc32(url);
    if (!cutoff_.Admits(rank) || !check_.Passes(url) || !IsInScope(url, bytes)) return;
    cutoff_.Add(rank);
    key_.clear();
    AppendBigEndian(key_, rank);
    value_.clear();
    DataOutput(value_).Text(url);
    out.Emit(key_, value_.append(bytes));
  }

 private:
  bool IsInScope(std::string_view url, std::string_view bytes) const {
    return settings_.scope.Contains(url) ||
           (!settings_.scope.Check(url, true) && Decode<CrawlDatum>(bytes).metadata.Has(kSeedKey));
  }

  const GenerateSettings& settings_;
  UrlCheck check_;
  RankCutoff cutoff_;
  std::string key_;
  std::string value_;
};

// Writes output N/crawl_generate for the Nth segment.
class FetchListReducer final : public Reducer {
 public:
  FetchListReducer(const GenerateSettings& settings, ReduceTask task)
      : settings_(settings), task_(std::move(task)) {}

  void Reduce(std::string_view, Values& values) override {
    while (first_unfilled_ < settings_.options.segments && values.Next()) {
      DataInput in(values.Value());
      const std::string_view url = in.Text();
      const std::string_view host = HostOf(url);
      const size_t number = ChooseSegment(host);
      if (number >= settings_.options.segments) continue;
      if (number == segments_.size()) OpenSegment();
      auto datum = Decode<CrawlDatum>(in.Rest());
      datum.metadata.Set(kGenerateTimeKey, settings_.now);
      NewSegment& segment = segments_[number];
      const std::string_view site = settings_.partitions_domains ? RegisteredDomainOf(host) : host;
      segment.lists[HashPartition(site, segment.lists.size())].Append(url, Encode(datum));
      if (++segment.size == settings_.options.top_n) ++first_unfilled_;
    }
  }

  void Finish() override {
    task_.counters["segments"] = static_cast<int64_t>(segments_.size());
    for (NewSegment& segment : segments_) {
      task_.counters["urls"] += segment.size;
      for (SequenceWriter& list : segment.lists) list.Close();
    }
  }

 private:
  struct NewSegment {
    std::deque<SequenceWriter> lists;
    int64_t size = 0;
  };

  struct SiteShare {
    size_t segment = 0;
    int64_t count = 0;
  };

  size_t ChooseSegment(std::string_view host) {
    if (settings_.max_per_site < 0) return first_unfilled_;
    SiteShare& share = shares_[std::string(settings_.counts_domains ? RegisteredDomainOf(host) : host)];
    if (share.count == settings_.max_per_site) share = {share.segment + 1, 0};
    if (share.segment < first_unfilled_) share = {first_unfilled_, 0};
    ++share.count;
    return share.segment;
  }

  void OpenSegment() {
    const std::string table =
        ParentPath(task_.OutputPart(JoinPath(std::to_string(segments_.size()), kCrawlGenerate)));
    NewSegment& segment = segments_.emplace_back();
    for (size_t i = 0; i < settings_.options.fetchers; ++i) {
      segment.lists.emplace_back(JoinPath(table, PartName(i)), CrawlDatum::kJavaClass, Compression::kNone);
    }
  }

  const GenerateSettings& settings_;
  ReduceTask task_;
  std::deque<NewSegment> segments_;
  size_t first_unfilled_ = 0;  // A segment never has more URLs than the one before it.
  std::unordered_map<std::string, SiteShare> shares_;
};

int64_t MaxPerSite(const Config& config) {
  const int64_t count = config.Int("generate.max.count", -1, -1);
  if (count == 0) config.Reject("generate.max.count", "a count above 0, or -1 for no limit");
  return count;
}

}  // namespace

GenerateReport Generate(const std::string& crawldb, const std::string& segments_directory,
                        const GenerateOptions& options, const Config& config, JobRunner& runner) {
  CurrentTable(crawldb, "crawldb");
  Database db(crawldb, Database::Kind::kCrawlDb, config, options.force);
  const int64_t now = NowMillis();
  const GenerateSettings settings{
      options,
      Selector(config, now + options.add_days * kSecondsPerDay * 1000, options.run_start),
      UrlCheck(config, false, options.filter),
      Scope::Load(crawldb, config),
      MaxPerSite(config),
      config.Choice("generate.count.mode", {"host", "domain"}, 0) == 1,
      config.Choice("partition.url.mode", {"byHost", "byDomain"}, 0) == 1,
      now};
  const bool claims = config.Bool("generate.update.crawldb", false);

  CreateDirectories(segments_directory);
  const DirectoryLock lock(segments_directory);
  const ScratchDirectory work(JoinPath(segments_directory, ".generate"));
  Job job = db.NewJob("generate", JobInput::Kind::kMapped, {}, runner);
  job.partitions = 1;  // So that the limits hold exactly.
  job.make_mapper = [&](const MapTask&) { return std::make_unique<DueMapper>(settings); };
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<FetchListReducer>(settings, task);
  };
  const Counters counters = runner.Run(job, work.Path());

  GenerateReport report{.urls = CounterValue(counters, "urls")};
  std::vector<std::string> lists;
  for (int64_t number = 0; number < CounterValue(counters, "segments"); ++number) {
    const std::string staged = JoinPath(work.Path(), std::to_string(number));
    WriteFile(JoinPath(staged, kScopeFileName), settings.scope.Serialize());
    PublishTree(staged, report.segments.emplace_back(NextSegmentPath(segments_directory)));
    lists.push_back(JoinPath(report.segments.back(), kCrawlGenerate));
  }
  if (claims && !lists.empty()) {
    AmendCrawlDb(
        db, "generate, marking", lists,
        [now](CrawlDatum& known, const CrawlDatum&) { known.metadata.Set(kGenerateTimeKey, now); }, runner);
  }
  return report;
}

}  // namespace nuthatch
