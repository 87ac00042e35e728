#include "crawler/db/inject.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/clock.h"
#include "base/config.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/db/database.h"
#include "crawler/db/page_state.h"
#include "crawler/db/schedule.h"
#include "crawler/db/seeds.h"
#include "crawler/db/sort_keys.h"
#include "crawler/db/url_check.h"
#include "crawler/url/scope.h"
#include "crawler/url/url.h"
#include "mapreduce/recipe.h"

// The mapper emits, under a URL, either kKnownTag, a time rank and the crawldb's datum, or kSeedTag and a
// datum, which a seed with no metadata leaves out. Under the empty key it emits the place and text of each
// complaint.

namespace nuthatch {
namespace {

constexpr char kKnownTag = 0;
constexpr char kSeedTag = 1;
constexpr size_t kKnownPrefixBytes = 9;
constexpr size_t kComplaintPlaceBytes = 16;
constexpr size_t kMaxComplaints = 1000;
constexpr size_t kMaxComplaintBytes = 500;
constexpr std::string_view kComplaintsOutput = "complaints";

struct InjectSettings {
  InjectOptions options;
  UrlCheck check;
  Scope scope;
  CrawlDatum fresh;  // Of a seed with no metadata.
};

class KnownUrlMapper final : public Mapper {
 public:
  explicit KnownUrlMapper(UrlCheck check) : check_(std::move(check)) {}

  void Map(std::string_view url, std::string_view datum, Emitter& out) override {
    if (!check_.Passes(url)) return;
    value_.assign(1, kKnownTag);
    AppendBigEndian(value_, TimeRank(CrawlDatum::Peek(datum).fetch_time));
    out.Emit(url, value_.append(datum));
  }

 private:
  UrlCheck check_;
  std::string value_;
};

class SeedMapper final : public Mapper {
 public:
  SeedMapper(const InjectSettings& settings, std::string file, const MapTask& task)
      : settings_(settings), check_(settings.check), file_(std::move(file)), task_(task) {}

  void Map(std::string_view line_number, std::string_view line, Emitter& out) override {
    Seed seed;
    if (const auto fault = ParseSeedLine(line, seed)) return Complain("malformed", line_number, *fault, out);
    if (seed.url.empty()) return;
    std::string_view url = seed.url;
    if (const std::optional<Refusal> refusal = Check(url)) {
      return Complain(*refusal == Refusal::kMalformed ? "malformed" : "filtered", line_number,
                      fmt::format("left out ({}): {}", Describe(*refusal), seed.url), out);
    }
    value_.assign(1, kSeedTag);
    if (!seed.IsBare()) {
      CrawlDatum datum = settings_.fresh;
      datum.score = seed.score.value_or(datum.score);
      datum.fetch_interval = seed.interval.value_or(datum.fetch_interval);
      datum.metadata.SetAll(seed.metadata);
      value_ += Encode(datum);
    }
    out.Emit(url, value_);
  }

 private:
  std::optional<Refusal> Check(std::string_view& url) {
    if (!settings_.options.normalize) {
      if (!NormalizeUrl(normal_.assign(url))) return Refusal::kMalformed;
      url = normal_;
    }
    const std::optional<Refusal> refusal = check_.Apply(url);
    return refusal ? refusal : settings_.scope.Check(url, true);
  }

  void Complain(const char* counter, std::string_view line_number, std::string_view cause, Emitter& out) {
    if (++task_.counters[counter] > static_cast<int64_t>(kMaxComplaints)) return;
    value_.clear();
    AppendBigEndian(value_, uint64_t{task_.input});
    AppendBigEndian(value_, static_cast<uint64_t>(*ParseInt(line_number)));
    out.Emit("",
             value_ + fmt::format("{}:{}: {}\n", file_, line_number, cause.substr(0, kMaxComplaintBytes)));
  }

  const InjectSettings& settings_;
  UrlCheck check_;
  std::string file_;
  MapTask task_;
  std::string normal_;
  std::string value_;
};

class InjectReducer final : public Reducer {
 public:
  InjectReducer(const InjectSettings& settings, MapFileWriter out, const ReduceTask& task)
      : settings_(settings),
        out_(std::move(out)),
        task_(task),
        scope_(settings.scope),
        fresh_(Encode(settings.fresh)),
        added_count_(task.counters["added"]),
        known_count_(task.counters["known"]) {}

  void Reduce(std::string_view url, Values& values) override {
    if (url.empty()) return KeepComplaints(values);
    known_.clear();
    seed_.clear();
    while (values.Next()) {
      const std::string_view value = values.Value();
      if (values.Input() != Values::kEmitted) {
        CrawlDatum::Peek(known_ = value);
      } else if (value[0] == kSeedTag) {
        seed_ = value.size() > 1 ? value.substr(1) : fresh_;
      } else if (known_.empty()) {
        known_ = value.substr(kKnownPrefixBytes);
      }
    }
    if (seed_.empty()) return out_.Append(url, known_);
    scope_.AddSeed(url);
    ++(known_.empty() ? added_count_ : known_count_);
    out_.Append(url, known_.empty() ? seed_ : MergeWithKnown());
  }

  void Finish() override {
    out_.Close();
    WriteFile(task_.OutputPart(kScopeFileName), scope_.Serialize());
    WriteFile(task_.OutputPart(kComplaintsOutput), complaints_);
  }

 private:
  const std::string& MergeWithKnown() {
    const InjectOptions::Known policy = settings_.options.known;
    if (policy == InjectOptions::Known::kKeep && !Mentions(known_, kImportedKey)) return known_;
    if (policy == InjectOptions::Known::kOverwrite) return seed_;
    auto datum = Decode<CrawlDatum>(known_);
    if (DepthOf(datum) > 1) EraseValidators(datum.metadata);
    datum.metadata.Set(kSeedKey, std::string());
    datum.metadata.Erase(kImportedKey);
    datum.metadata.Erase(kHopKey);
    if (settings_.options.are_sitemaps) datum.metadata.Set(kSitemapKey, std::string());
    if (policy == InjectOptions::Known::kUpdate) {
      const auto seed = Decode<CrawlDatum>(seed_);
      datum.metadata.SetAll(seed.metadata);
      if (seed.score != settings_.fresh.score) datum.score = seed.score;
      if (seed.fetch_interval != settings_.fresh.fetch_interval) datum.fetch_interval = seed.fetch_interval;
    }
    return known_ = Encode(datum);
  }

  void KeepComplaints(Values& values) {
    for (size_t count = 0; count < kMaxComplaints && values.Next(); ++count) {
      complaints_ += values.Value().substr(kComplaintPlaceBytes);
    }
  }

  const InjectSettings& settings_;
  MapFileWriter out_;
  ReduceTask task_;
  Scope scope_;
  std::string fresh_;
  int64_t& added_count_;
  int64_t& known_count_;
  std::string known_;
  std::string seed_;
  std::string complaints_;
};

CrawlDatum FreshSeed(const Config& config, bool is_sitemap, int64_t now) {
  CrawlDatum datum{.fetch_time = now,
                   .fetch_interval = Schedule(config).DefaultInterval(),
                   .score = static_cast<float>(config.Double("db.score.injected", 1, -2e9, 2e9))};
  datum.metadata.Set(kSeedKey, std::string());
  if (is_sitemap) datum.metadata.Set(kSitemapKey, std::string());
  return datum;
}

void DefineInject(Job& job, const Config& config, const InjectOptions& options, const std::string& scope,
                  const std::vector<std::string>& input_names, int64_t now) {
  const InjectSettings& settings = job.Keep(
      InjectSettings{options, UrlCheck(config, options.normalize, options.filter && !options.are_sitemaps),
                     Scope::Parse(scope, "the scope"), FreshSeed(config, options.are_sitemaps, now)});
  job.make_mapper = [&, inputs = job.inputs](const MapTask& task) -> std::unique_ptr<Mapper> {
    const JobInput& input = inputs[task.input];
    if (input.kind != JobInput::Kind::kLines) return std::make_unique<KnownUrlMapper>(settings.check);
    return std::make_unique<SeedMapper>(settings, input_names[task.input], task);
  };
  job.make_reducer = [&,
                      open = Database::PartOpener(Database::Kind::kCrawlDb, config)](const ReduceTask& task) {
    return std::make_unique<InjectReducer>(settings, open(task), task);
  };
}

}  // namespace

void InjectReport::operator+=(const InjectReport& other) {
  added += other.added;
  known += other.known;
  filtered += other.filtered;
  malformed += other.malformed;
}

std::string InjectReport::Describe() const {
  return fmt::format("Seeds: {} new, {} already known, {} filtered out, {} malformed\n", WithCommas(added),
                     WithCommas(known), WithCommas(filtered), WithCommas(malformed));
}

void InjectReport::RequireWellFormed() const {
  if (malformed == 0) return;
  throw Error(
      fmt::format("{} of the seed lines could not be read; the others were loaded", WithCommas(malformed)));
}

InjectReport Inject(const std::string& crawldb, const std::string& seeds, const InjectOptions& options,
                    const Config& config, JobRunner& runner) {
  std::vector<JobInput> files;
  for (std::string& file : ListSeedFiles(seeds)) files.push_back({JobInput::Kind::kLines, std::move(file)});
  Database db(crawldb, Database::Kind::kCrawlDb, config);
  Scope scope = db.IsNew() ? Scope::ForNewCrawl(config) : Scope::Load(crawldb, config);

  Job job = db.NewJob("inject", options.check_known ? JobInput::Kind::kMapped : JobInput::Kind::kSorted,
                      std::move(files), runner);
  std::vector<std::string> names(job.inputs.size());  // A cluster's tasks read copies of local files.
  std::transform(job.inputs.begin(), job.inputs.end(), names.begin(), std::mem_fn(&JobInput::path));
  SetTasks<DefineInject>(job, config, options, scope.Serialize(), names, NowMillis());
  const Counters counters = runner.Run(job, db.Work());

  for (const std::string& part : PartFiles(JoinPath(db.Work(), kComplaintsOutput))) {
    const std::string complaints = ReadFile(part);
    for (const std::string_view complaint : Split(complaints, '\n')) Log(complaint);
  }
  for (const std::string& part : PartFiles(JoinPath(db.Work(), kScopeFileName))) {
    scope.Merge(Scope::Parse(ReadFile(part), part));
  }
  // The scope goes first: should the table not follow, it only names some sites too many.
  ReplaceFile(JoinPath(crawldb, kScopeFileName), scope.Serialize());
  db.Publish();
  return {CounterValue(counters, "added"), CounterValue(counters, "known"),
          CounterValue(counters, "filtered"), CounterValue(counters, "malformed")};
}

}  // namespace nuthatch
