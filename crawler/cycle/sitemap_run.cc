#include "crawler/cycle/sitemap_run.h"

#include "base/clock.h"
#include "base/config.h"
#include "base/directory.h"
#include "crawler/db/generate.h"
#include "crawler/db/lambda_tasks.h"
#include "crawler/db/list_plan.h"
#include "crawler/db/update.h"
#include "crawler/fetch/fetch_job.h"
#include "crawler/hostdb/host_datum.h"
#include "crawler/url/scope.h"
#include "crawler/url/url.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

// Lists the robots.txt of each site of a hostdb's hosts. A hostdb knows no schemes or ports, so those come
// from the crawldb. The key is a host; a value is an origin, or empty if the hostdb has the host.
class RobotsListReducer final : public Reducer {
 public:
  RobotsListReducer(Scope scope, const ListPlan& plan, const ReduceTask& task)
      : scope_(std::move(scope)), lists_(task.directory, plan) {}

  void Reduce(std::string_view, Values& values) override {
    if (!values.Next() || !values.Value().empty()) return;
    CrawlDatum datum;
    datum.metadata.Set(kOnlyRobotsKey, std::string());
    for (std::string last; values.Next();) {
      if (values.Value() != last) lists_.Append((last = values.Value()) + '/', Encode(datum));
    }
  }

  void Finish() override { lists_.Close(scope_); }

 private:
  Scope scope_;
  FetchListWriter lists_;
};

void DefineRobotsList(Job& job, const Config& config, const std::string& crawldb, const ListPlan& plan) {
  job.make_mapper = [](const MapTask& task) {
    if (task.input == 0)
      return MapWith([](std::string_view host, std::string_view, Emitter& out) { out.Emit(host, ""); });
    return MapWith(
        [last = std::string()](std::string_view url, std::string_view bytes, Emitter& out) mutable {
          if (OriginOf(url) != last && !Decode<CrawlDatum>(bytes).metadata.Has(kImportedKey))
            out.Emit(HostOf(url), last = OriginOf(url));
        });
  };
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<RobotsListReducer>(Scope::Load(crawldb, config), plan, task);
  };
}

void WriteRobotsList(const std::string& crawldb, const std::string& hostdb, const std::string& segment,
                     size_t lists, const Config& config, JobRunner& runner) {
  Job job{.name = "sitemap, listing hosts",
          .inputs = {{JobInput::Kind::kMapped, CurrentTable(hostdb, "hostdb"), HostDatum::kJavaClass},
                     {JobInput::Kind::kMapped, CurrentTable(crawldb, "crawldb"), CrawlDatum::kJavaClass}}};
  SetTasks<DefineRobotsList>(job, config, crawldb,
                             ListPlan::ForNewSegment(ParentPath(segment), lists, config));
  CreateDirectories(segment);
  runner.Run(job, segment);
}

}  // namespace

SitemapRunReport ReadSitemaps(const std::string& crawldb, const SitemapSources& sources, const Config& config,
                              JobRunner& runner) {
  Config settings = config;
  for (const char* name : {"fetcher.parse", "sitemap.discover"}) settings.Set(name, "true");
  settings.Set("fetcher.store.content", "false");
  const CrawlRun run{.start = NowMillis(), .only_sitemaps = true};
  SegmentFetcher fetcher(crawldb, settings, runner);
  const ScratchDirectory segments(
      IsRemote(crawldb) ? JoinPath(ParentPath(crawldb), ".sitemaps-" + std::to_string(run.start))
                        : CreateTemporaryDirectory());
  const auto lists = [&] { return IsRemote(crawldb) ? UsualFetchLists(crawldb, 0) : 1; };
  SitemapRunReport report;
  const auto take_in = [&](const std::string& segment) {
    const FetchReport fetched = fetcher.Fetch(segment);
    report.fetch.Merge(fetched);
    const UpdateReport updated = UpdateCrawlDb(crawldb, {segment}, {.guard = false}, settings, runner);
    report.added += updated.added;
    return updated.attempted > 0 || fetched.has_rolled_over;
  };

  if (sources.urls)
    report.seeds =
        Inject(crawldb, *sources.urls, {.known = InjectOptions::Known::kMarkAsSeed, .are_sitemaps = true},
               settings, runner);
  if (sources.hostdb) {
    // A second round has the sites whose robots.txt was on another task's host.
    for (const char* name : {"0", "1"}) {
      const std::string segment = JoinPath(segments.Path(), name);
      WriteRobotsList(crawldb, *sources.hostdb, segment, lists(), settings, runner);
      if (!take_in(segment)) break;
    }
  }
  while (true) {
    const GenerateReport generated =
        Generate(crawldb, segments.Path(), {.fetchers = lists(), .run = run}, settings, runner);
    if (generated.segments.empty() || !take_in(generated.segments[0])) return report;
  }
}

}  // namespace nuthatch
