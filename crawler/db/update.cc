#include "crawler/db/update.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/clock.h"
#include "base/config.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/db/database.h"
#include "crawler/db/link_sum.h"
#include "crawler/db/loss_guard.h"
#include "crawler/db/page_state.h"
#include "crawler/db/sort_keys.h"
#include "crawler/db/transition.h"
#include "crawler/db/url_check.h"
#include "crawler/url/scope.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"

// An emitted value is a Fact, then a time rank and a datum, so that the latest of each kind comes first. A
// link follows its Fact in LinkPacker's form.

namespace nuthatch {
namespace {

enum class Fact : char { kKnown, kFetch, kSignature, kParseMetadata, kLink };

constexpr size_t kFactPrefixBytes = 9;

// A file in the crawldb's directory, with a segment's name on each line.
constexpr std::string_view kTakenImports = "imports";

struct UpdateSettings {
  UrlCheck check;
  UrlCheck known_check;  // For a crawldb that is merged in without the mapper.
  Schedule schedule;
  bool additions;
  bool purges_gone;
  bool purges_orphans;
  bool limits_depth;
  int64_t max_links;
  int64_t now;
};

Fact FactOf(CrawlStatus status) {
  if (IsDbStatus(status)) return Fact::kKnown;
  if (IsFetchStatus(status)) return Fact::kFetch;
  if (status == CrawlStatus::kSignature) return Fact::kSignature;
  return status == CrawlStatus::kParseMeta ? Fact::kParseMetadata : Fact::kLink;
}

class FactMapper final : public Mapper {
 public:
  explicit FactMapper(UrlCheck check) : check_(std::move(check)) {}

  void Map(std::string_view url, std::string_view bytes, Emitter& out) override {
    if (!check_.Passes(url)) return;
    const CrawlDatum datum = CrawlDatum::Peek(bytes);
    const Fact fact = FactOf(datum.status);
    value_.assign(1, static_cast<char>(fact));
    if (fact == Fact::kLink) {
      links_.Append(datum, bytes, value_);
    } else {
      AppendBigEndian(value_, TimeRank(datum.fetch_time));
      value_ += bytes;
    }
    out.Emit(url, value_);
  }

 private:
  UrlCheck check_;
  LinkPacker links_;
  std::string value_;
};

class UpdateReducer final : public Reducer {
 public:
  UpdateReducer(const UpdateSettings& settings, MapFileWriter out, Counters& counters)
      : settings_(settings),
        known_check_(settings.known_check),
        out_(std::move(out)),
        total_(counters["total"]),
        attempted_(counters["attempted"]),
        added_(counters["added"]),
        doubted_(counters["doubted"]) {}

  void Reduce(std::string_view url, Values& values) override {
    Gather(url, values);
    if (known_.empty() && !(settings_.additions && (fetched_ || !links_.Empty()))) return;
    ++total_;
    added_ += known_.empty() ? 1 : 0;
    attempted_ += fetched_ ? 1 : 0;
    if (fetched_ || known_.empty() || links_.MayMark(known_)) {
      known_ = Encode(Rebuild());
    } else if (!links_.Empty()) {
      CrawlDatum datum = CrawlDatum::Peek(known_);
      datum.score += links_.Score(false);
      datum.Poke(known_.data());
    }
    doubted_ += Mentions(known_, kDoubtKey) ? 1 : 0;
    out_.Append(url, known_);
  }

  void Finish() override { out_.Close(); }

 private:
  void Gather(std::string_view url, Values& values) {
    known_.clear();
    fetched_.reset();
    links_ = {};
    for (std::optional<Fact> last; values.Next();) {
      const std::string_view value = values.Value();
      if (values.Input() != Values::kEmitted) {
        if (known_check_.Passes(url)) Keep(value);
        continue;
      }
      const Fact fact{value[0]};
      if (fact == Fact::kLink) {
        links_.Add(value.substr(1), settings_.max_links);
      } else if (std::exchange(last, fact) != fact) {
        TakeLatest(fact, value.substr(kFactPrefixBytes));
      }
    }
  }

  void TakeLatest(Fact fact, std::string_view bytes) {
    if (fact == Fact::kKnown) return Keep(bytes);
    auto datum = Decode<CrawlDatum>(bytes);
    if (fact == Fact::kFetch) {
      fetched_ = {.fetch = std::move(datum)};
    } else if (fetched_ && fact == Fact::kSignature) {
      fetched_->signature = std::move(datum.signature);
      fetched_->text_marks = std::move(datum.metadata);
    } else if (fetched_) {
      fetched_->parse_metadata = std::move(datum.metadata);
    }
  }

  void Keep(std::string_view bytes) {
    const CrawlStatus status = CrawlDatum::Peek(bytes).status;
    if (settings_.purges_gone && status == CrawlStatus::kDbGone && !Mentions(bytes, kDoubtKey)) return;
    if (settings_.purges_orphans && status == CrawlStatus::kDbOrphan) return;
    known_ = bytes;
  }

  CrawlDatum Rebuild() {
    std::optional<CrawlDatum> old;
    if (!known_.empty()) old = Decode<CrawlDatum>(known_);
    CrawlDatum datum;
    if (fetched_) {
      datum = AfterFetch(old, std::move(*fetched_), settings_.schedule);
    } else if (old) {
      datum = std::move(*old);
    } else {
      datum = {.fetch_time = settings_.now,
               .fetch_interval = settings_.schedule.DefaultInterval(),
               .metadata = links_.NewMetadata()};
    }
    datum.score += links_.Score(known_.empty());
    links_.Mark(datum, fetched_.has_value(), settings_.limits_depth);
    return datum;
  }

  const UpdateSettings& settings_;
  UrlCheck known_check_;
  MapFileWriter out_;
  int64_t& total_;
  int64_t& attempted_;
  int64_t& added_;
  int64_t& doubted_;
  std::string known_;
  std::optional<FetchFindings> fetched_;
  LinkSum links_;
};

std::vector<JobInput> FetchedTables(const std::vector<std::string>& segments) {
  std::vector<JobInput> tables;
  for (const std::string& segment : segments) {
    RequireSegment(segment);
    if (!IsFetched(segment)) {
      Warn(fmt::format("{} is not fetched, and is left out", segment));
      continue;
    }
    tables.push_back({JobInput::Kind::kMapped, JoinPath(segment, kCrawlFetch), CrawlDatum::kJavaClass});
    if (IsParsed(segment)) {
      tables.push_back({JobInput::Kind::kMapped, JoinPath(segment, kCrawlParse), CrawlDatum::kJavaClass});
    } else {
      Warn(fmt::format("{} is not parsed, so it brings no links", segment));
    }
  }
  if (tables.empty()) throw Error("there is no fetched segment to update from");
  return tables;
}

// Fetchers learn where seeds redirect, and which of them are private. Returns nothing if that is no news.
std::optional<std::string> WidenedScope(const std::string& crawldb,
                                        const std::vector<std::string>& segments) {
  if (!Exists(JoinPath(crawldb, kScopeFileName))) return std::nullopt;
  Scope scope = Scope::Load(crawldb, Config());
  const std::string before = scope.Serialize();
  for (const std::string& segment : segments) scope.Merge(Scope::Load(segment, Config()));
  std::string after = scope.Serialize();
  return after == before ? std::nullopt : std::optional(std::move(after));
}

bool IsFinishedImport(const std::string& segment) {
  return Exists(JoinPath(segment, kImportedMark)) && IsFetched(segment) && IsParsed(segment);
}

std::string ReadTakenImports(const std::string& crawldb) {
  const std::string path = JoinPath(crawldb, kTakenImports);
  return Exists(path) && Exists(JoinPath(crawldb, kCurrent)) ? ReadFile(path) : "";
}

void DefineUpdate(Job& job, const Config& config, bool normalize, bool filter, bool additions,
                  bool limits_depth, int64_t now) {
  const UpdateSettings& settings = job.Keep(
      UpdateSettings{UrlCheck(config, normalize, filter), UrlCheck(config, false, filter), Schedule(config),
                     config.Bool("db.update.additions.allowed", true) && additions,
                     config.Bool("db.update.purge.404", false), config.Bool("db.update.purge.orphans", false),
                     limits_depth, config.Int("db.update.max.inlinks", 10'000, 0), now});
  job.make_mapper = [&](const MapTask&) { return std::make_unique<FactMapper>(settings.check); };
  job.make_reducer = [&,
                      open = Database::PartOpener(Database::Kind::kCrawlDb, config)](const ReduceTask& task) {
    return std::make_unique<UpdateReducer>(settings, open(task), task.counters);
  };
}

UpdateReport RunUpdateJob(const std::string& crawldb, const std::vector<std::string>& segments,
                          const UpdateOptions& options, const Config& config, JobRunner& runner) {
  const bool normalize = config.Bool("crawldb.url.normalizers", false) || options.normalize;
  const bool filter = config.Bool("crawldb.url.filters", false) || options.filter;
  std::vector<JobInput> tables = FetchedTables(segments);
  Database db(crawldb, Database::Kind::kCrawlDb, config, options.force);
  std::optional<std::string> scope = WidenedScope(crawldb, segments);
  std::string imports;
  for (const std::string& segment : segments) {
    if (IsFinishedImport(segment)) imports += BaseName(segment) + '\n';
  }
  if (!imports.empty()) {
    imports += ReadTakenImports(crawldb);
    // With no scope it would pass for Nutch's crawl, and seeds that came later would open the whole web.
    if (db.IsNew() && !scope) scope = Scope::ForNewCrawl(config).Serialize();
  }

  Job job = db.NewJob("updatedb", normalize ? JobInput::Kind::kMapped : JobInput::Kind::kSorted,
                      std::move(tables), runner);
  const bool limits_depth = Scope::Load(crawldb, config).limits().depth < Scope::Limits().depth;
  SetTasks<DefineUpdate>(job, config, normalize, filter, options.additions, limits_depth, NowMillis());
  const Counters counters = runner.Run(job, db.Work());
  if (scope) ReplaceFile(JoinPath(crawldb, kScopeFileName), *scope);
  db.Publish();
  if (!imports.empty()) ReplaceFile(JoinPath(crawldb, kTakenImports), imports);
  return {CounterValue(counters, "total"), CounterValue(counters, "attempted"),
          CounterValue(counters, "added"), CounterValue(counters, "doubted")};
}

}  // namespace

UpdateReport UpdateCrawlDb(const std::string& crawldb, const std::vector<std::string>& segments,
                           const UpdateOptions& options, const Config& config, JobRunner& runner) {
  const UpdateReport report = RunUpdateJob(crawldb, segments, options, config, runner);
  if (options.guard && report.doubted > 0) {
    const std::string holds =
        GuardAgainstLosses(crawldb, {.run_start = NowMillis()}, config, runner).Describe();
    for (const std::string_view line : Split(holds, '\n')) Log(line);
  }
  return report;
}

std::vector<std::string> NewImports(const std::string& crawldb, const std::string& segments_directory) {
  if (!Exists(segments_directory)) return {};
  const std::string names = ReadTakenImports(crawldb);
  std::vector<std::string_view> taken = Split(names, '\n');
  std::sort(taken.begin(), taken.end());
  std::vector<std::string> imports = ListSegments(segments_directory);
  std::erase_if(imports, [&](const std::string& segment) {
    return std::binary_search(taken.begin(), taken.end(), BaseName(segment)) || !IsFinishedImport(segment);
  });
  return imports;
}

}  // namespace nuthatch
