#include "crawler/db/generate.h"

#include <deque>
#include <unordered_map>

#include "base/clock.h"
#include "base/config.h"
#include "base/strings.h"
#include "crawler/db/allowance.h"
#include "crawler/db/amend.h"
#include "crawler/db/list_plan.h"
#include "crawler/db/page_state.h"
#include "crawler/db/sort_keys.h"
#include "crawler/db/url_check.h"
#include "crawler/hostdb/host_limits.h"
#include "crawler/url/host.h"
#include "crawler/url/scope.h"
#include "crawler/url/url.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"
#include "segment/new_segment.h"

// The key is a rank and a hash of the URL, which mixes hosts among equal ranks. A value is the URL, as a
// Text, and its datum. If pages are limited, the empty key has hosts, each with a count of its pages.

namespace nuthatch {
namespace {

struct GenerateSettings {
  GenerateOptions options;
  Selector selector;
  UrlCheck check;
  Scope scope;
  Allowance allowance;
  HostLimits host_limits;
  int64_t max_per_site;  // In each segment.
  bool counts_domains;
  ListPlan plan;
  int64_t now;
};

class DueMapper final : public Mapper {
 public:
  DueMapper(const GenerateSettings& settings, Counters& counters)
      : settings_(settings),
        check_(settings.check),
        counts_pages_(settings.allowance.IsLimited()),
        cutoff_(!counts_pages_ && settings.host_limits.Empty() &&
                        settings.max_per_site >= settings.options.top_n && settings.options.top_n <= INT32_MAX
                    ? settings.options.top_n * settings.options.segments
                    : UINT64_MAX),
        over_limit_(counters["over limit"]) {}

  void Map(std::string_view url, std::string_view bytes, Emitter& out) override {
    if (counts_pages_) CountPage(url, bytes, out);
    const CrawlDatum datum = CrawlDatum::Peek(bytes);
    const Selector::Verdict verdict = settings_.selector.Judge(url, datum, bytes);
    if (verdict == Selector::Verdict::kWait) return;
    const uint64_t rank = uint64_t{settings_.selector.Rank(datum, verdict)} << 32 | Crc32(url);
    if (!cutoff_.Admits(rank)) return;
    if (const auto whole = Decode<CrawlDatum>(bytes);
        settings_.selector.AwaitsRedirect(whole, verdict) || !Belongs(url, whole))
      return;
    cutoff_.Add(rank);
    key_.clear();
    AppendBigEndian(key_, rank);
    value_.clear();
    DataOutput(value_).Text(url);
    out.Emit(key_, value_.append(bytes));
  }

  void Finish(Emitter& out) override {
    if (pages_ == 0) return;
    value_.clear();
    DataOutput(value_).Long(std::exchange(pages_, 0));
    out.Emit("", value_ + host_);
  }

 private:
  void CountPage(std::string_view url, std::string_view bytes, Emitter& out) {
    if (!Allowance::Counts(Decode<CrawlDatum>(bytes))) return;
    if (HostOf(url) != host_) {
      Finish(out);
      host_ = HostOf(url);
    }
    ++pages_;
  }

  // A sitemap is named by robots.txt, so neither -include nor the filters for pages keep it out.
  bool Belongs(std::string_view url, const CrawlDatum& datum) {
    const bool is_sitemap = datum.metadata.Has(kSitemapKey) && DepthOf(datum) == 1;
    if (settings_.scope.Check(url, is_sitemap || datum.metadata.Has(kSeedKey))) return false;
    if (!is_sitemap && !check_.Passes(url)) return false;
    const bool is_too_deep = DepthOf(datum) > settings_.scope.limits().depth;
    over_limit_ += is_too_deep ? 1 : 0;
    return !is_too_deep;
  }

  const GenerateSettings& settings_;
  UrlCheck check_;
  bool counts_pages_;
  RankCutoff cutoff_;
  int64_t& over_limit_;
  std::string host_;
  int64_t pages_ = 0;
  std::string key_;
  std::string value_;
};

// Writes output N/crawl_generate for the Nth segment.
class FetchListReducer final : public Reducer {
 public:
  FetchListReducer(const GenerateSettings& settings, ReduceTask task)
      : settings_(settings),
        task_(std::move(task)),
        allowance_(settings.allowance),
        is_limited_(allowance_.IsLimited()) {}

  void Reduce(std::string_view rank, Values& values) override {
    while (rank.empty() && values.Next()) {
      DataInput in(values.Value());
      const int64_t pages = in.Long();
      allowance_.Count(in.Rest(), pages);
    }
    while (first_unfilled_ < settings_.options.segments && values.Next()) {
      DataInput in(values.Value());
      const std::string_view url = in.Text();
      const std::string_view host = HostOf(url);
      auto datum = Decode<CrawlDatum>(in.Rest());
      const bool adds_page = is_limited_ && Allowance::NeedsPlace(datum);
      if (adds_page && !allowance_.LimitReached(host).empty()) {
        ++task_.counters["over limit"];
        continue;
      }
      const HostLimits::Limits own = settings_.host_limits.Of(host);
      const size_t number = ChooseSegment(host, own.max_count.value_or(settings_.max_per_site));
      if (own.delay_millis) datum.metadata.Set(kVariableFetchDelayKey, *own.delay_millis);
      if (number >= settings_.options.segments) continue;
      if (number == segments_.size()) OpenSegment();
      if (adds_page) allowance_.Count(host, 1);
      if (is_limited_ && !adds_page) datum.metadata.Set(kNoPlaceKey, std::string());
      datum.metadata.Set(kGenerateTimeKey, settings_.now);
      NewSegment& segment = segments_[number];
      segment.lists.Append(url, Encode(datum));
      if (++segment.size == settings_.options.top_n) ++first_unfilled_;
    }
  }

  void Finish() override {
    task_.counters["segments"] = static_cast<int64_t>(segments_.size());
    task_.counters["sites"] = static_cast<int64_t>(shares_.size());
    for (NewSegment& segment : segments_) {
      task_.counters["urls"] += segment.size;
      segment.lists.Close(settings_.scope);
    }
  }

 private:
  struct NewSegment {
    FetchListWriter lists;
    int64_t size = 0;
  };

  struct SiteShare {
    size_t segment = 0;
    int64_t count = 0;
  };

  size_t ChooseSegment(std::string_view host, int64_t most) {
    if (most == 0) return SIZE_MAX;
    if ((most < 0 || most == INT64_MAX) && !settings_.options.run) return first_unfilled_;
    SiteShare& share = shares_[std::string(settings_.counts_domains ? RegisteredDomainOf(host) : host)];
    if (share.count == most) share = {share.segment + 1, 0};
    if (share.segment < first_unfilled_) share = {first_unfilled_, 0};
    ++share.count;
    return share.segment;
  }

  void OpenSegment() {
    segments_.push_back({{JoinPath(task_.directory, std::to_string(segments_.size())), settings_.plan}});
  }

  const GenerateSettings& settings_;
  ReduceTask task_;
  Allowance allowance_;
  bool is_limited_;
  std::deque<NewSegment> segments_;
  size_t first_unfilled_ = 0;  // A segment never has more URLs than the one before it.
  std::unordered_map<std::string, SiteShare> shares_;
};

int64_t MaxPerSite(const Config& config) {
  const int64_t count = config.Int("generate.max.count", -1, -1);
  if (count == 0) config.Reject("generate.max.count", "a count above 0, or -1 for no limit");
  return count < 0 ? INT64_MAX : count;
}

void MarkAsGenerated(CrawlDatum& known, const CrawlDatum& listed) {
  if (const auto* time = listed.metadata.Find<int64_t>(kGenerateTimeKey))
    known.metadata.Set(kGenerateTimeKey, *time);
}

void DefineGenerate(Job& job, const Config& config, const std::string& scope_text,
                    const GenerateOptions& options, const ListPlan& plan, int64_t now) {
  const Scope scope = Scope::Parse(scope_text, "the scope");
  const GenerateSettings& settings = job.Keep(GenerateSettings{
      options, Selector(config, now + options.add_days * kSecondsPerDay * 1000, options.run),
      UrlCheck(config, false, options.filter), scope, Allowance(scope.limits(), HostSettings(config)),
      HostLimits(config), std::min(MaxPerSite(config), options.site_share),
      config.Choice("generate.count.mode", {"host", "domain"}, 0) == 1, plan, now});
  job.make_mapper = [&](const MapTask& task) { return std::make_unique<DueMapper>(settings, task.counters); };
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<FetchListReducer>(settings, task);
  };
}

}  // namespace

GenerateReport Generate(const std::string& crawldb, const std::string& segments_directory,
                        const GenerateOptions& options, const Config& config, JobRunner& runner) {
  CurrentTable(crawldb, "crawldb");
  if (IsRemote(segments_directory) && config.Has("generate.hostdb") &&
      !IsRemote(config.String("generate.hostdb")))
    config.Reject("generate.hostdb", "on HDFS, as the segments are");
  Database db(crawldb, Database::Kind::kCrawlDb, config, options.force);
  const int64_t now = NowMillis();
  Job job = db.NewJob("generate", JobInput::Kind::kMapped, {}, runner);
  job.partitions = 1;  // So that the limits hold exactly.
  SetTasks<DefineGenerate>(job, config, Scope::Load(crawldb, config).Serialize(), options,
                           ListPlan::ForNewSegment(segments_directory, options.fetchers, config), now);
  const bool claims = config.Bool("generate.update.crawldb", false);

  CreateDirectories(segments_directory);
  const DirectoryLock lock(segments_directory);
  const ScratchDirectory work(JoinPath(segments_directory, ".generate"));
  const Counters counters = runner.Run(job, work.Path());

  GenerateReport report{.urls = CounterValue(counters, "urls"),
                        .sites = CounterValue(counters, "sites"),
                        .over_limit = CounterValue(counters, "over limit")};
  std::vector<std::string> lists;
  for (int64_t number = 0; number < CounterValue(counters, "segments"); ++number) {
    const std::string staged = JoinPath(work.Path(), std::to_string(number));
    SyncTree(staged);
    report.segments.push_back(PublishSegment(staged, segments_directory));
    lists.push_back(JoinPath(report.segments.back(), kCrawlGenerate));
  }
  if (claims && !lists.empty()) {
    AmendCrawlDb<MarkAsGenerated>(db, "generate, marking", lists, config, runner);
  }
  return report;
}

int64_t CountDue(const std::string& crawldb, const CrawlRun& run, const Config& config, JobRunner& runner) {
  Config unclaiming = config;
  unclaiming.Set("generate.update.crawldb", "false");
  unclaiming.Set("generate.max.count", "-1");
  const ScratchDirectory scratch(JoinPath(crawldb, ".due"));
  return Generate(crawldb, scratch.Path(), {.run = run}, unclaiming, runner).urls;
}

}  // namespace nuthatch
