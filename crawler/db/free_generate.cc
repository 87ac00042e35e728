#include "crawler/db/free_generate.h"

#include <fmt/core.h>

#include "base/clock.h"
#include "base/directory.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/db/list_plan.h"
#include "crawler/db/schedule.h"
#include "crawler/db/seeds.h"
#include "crawler/db/url_check.h"
#include "crawler/url/scope.h"
#include "crawler/url/url.h"
#include "mapreduce/recipe.h"
#include "segment/new_segment.h"

// The key is a hash of the URL, which mixes the hosts, and the URL; the value is its datum. Under the empty
// key come the lines that are left out.

namespace nuthatch {
namespace {

constexpr int64_t kMaxLinesReported = 1000;
constexpr std::string_view kLeftOutFile = "left-out";

class FreeUrlMapper final : public Mapper {
 public:
  FreeUrlMapper(UrlCheck check, CrawlDatum fresh, std::string file, Counters& counters)
      : check_(std::move(check)), fresh_(std::move(fresh)), file_(std::move(file)), counters_(counters) {}

  void Map(std::string_view line_number, std::string_view line, Emitter& out) override {
    const auto leave_out = [&](const char* counter, std::string_view cause) {
      if (++counters_[counter] > kMaxLinesReported) return;
      out.Emit("", fmt::format("{}:{}: {:.500}\n", file_, line_number, cause));
    };
    Seed seed;
    if (const auto fault = ParseSeedLine(line, seed)) return leave_out("malformed", *fault);
    if (seed.url.empty()) return;
    std::string normal(seed.url);
    if (!NormalizeUrl(normal)) return leave_out("malformed", "malformed URL: " + normal);
    std::string_view url = normal;
    if (const auto refusal = check_.Apply(url)) {
      return leave_out("filtered", fmt::format("left out ({}): {}", Describe(*refusal), seed.url));
    }
    CrawlDatum datum = fresh_;
    datum.score = seed.score.value_or(datum.score);
    datum.fetch_interval = seed.interval.value_or(datum.fetch_interval);
    datum.metadata = std::move(seed.metadata);
    std::string key;
    AppendBigEndian(key, Crc32(url));
    out.Emit(key.append(url), Encode(datum));
  }

 private:
  UrlCheck check_;
  CrawlDatum fresh_;
  std::string file_;
  Counters& counters_;
};

class FreeListReducer final : public Reducer {
 public:
  FreeListReducer(Scope scope, const ListPlan& plan, ReduceTask task)
      : scope_(std::move(scope)), task_(std::move(task)), lists_(task_.directory, plan) {}

  void Reduce(std::string_view key, Values& values) override {
    if (key.empty()) {
      for (int64_t i = 0; i < kMaxLinesReported && values.Next(); ++i) left_out_ += values.Value();
      return;
    }
    const std::string_view url = key.substr(sizeof(uint32_t));
    values.Next();
    lists_.Append(url, values.Value());
    scope_.AddSeed(url);
    ++task_.counters["urls"];
  }

  void Finish() override {
    lists_.Close(scope_);
    WriteFile(JoinPath(task_.directory, kLeftOutFile), left_out_);
  }

 private:
  Scope scope_;
  ReduceTask task_;
  FetchListWriter lists_;
  std::string left_out_;
};

void DefineFreeGenerate(Job& job, const Config& config, const std::vector<std::string>& files,
                        const FreeGenerateOptions& options, const std::string& scope_text,
                        const ListPlan& plan, int64_t now) {
  const UrlCheck& check = job.Keep(UrlCheck(config, options.normalize, options.filter));
  const CrawlDatum fresh{.fetch_time = now, .fetch_interval = Schedule(config).DefaultInterval(), .score = 1};
  job.make_mapper = [&, fresh](const MapTask& task) {
    return std::make_unique<FreeUrlMapper>(check, fresh, files[task.input], task.counters);
  };
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<FreeListReducer>(Scope::Parse(scope_text, "the scope"), plan, task);
  };
}

}  // namespace

FreeGenerateReport FreeGenerate(const std::string& seeds, const std::string& segments_directory,
                                const FreeGenerateOptions& options, const Config& config, JobRunner& runner) {
  const std::string crawldb = JoinPath(ParentPath(segments_directory), "crawldb");
  const Scope scope = IsDirectory(crawldb) ? Scope::Load(crawldb, config) : Scope::ForNewCrawl(config);
  const std::vector<std::string> files = ListSeedFiles(seeds, "URLs");
  Job job{.name = "freegen"};
  for (const std::string& file : files) job.inputs.push_back({JobInput::Kind::kLines, file});
  SetTasks<DefineFreeGenerate>(job, config, files, options, scope.Serialize(),
                               ListPlan::ForNewSegment(segments_directory, options.fetchers, config),
                               NowMillis());

  CreateDirectories(segments_directory);
  const DirectoryLock lock(segments_directory);
  const ScratchDirectory work(JoinPath(segments_directory, ".freegen"));
  const Counters counters = runner.Run(job, work.Path());
  const std::string left_out = ReadFile(JoinPath(work.Path(), kLeftOutFile));
  for (const std::string_view line : Split(left_out, '\n')) Log(line);
  RemoveAll(JoinPath(work.Path(), kLeftOutFile));

  FreeGenerateReport report{.urls = CounterValue(counters, "urls"),
                            .malformed = CounterValue(counters, "malformed")};
  if (report.urls == 0) return report;
  SyncTree(work.Path());
  report.segment = PublishSegment(work.Path(), segments_directory);
  return report;
}

}  // namespace nuthatch
