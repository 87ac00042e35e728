#include "crawler/db/update.h"

#include <fmt/core.h>

#include "base/clock.h"
#include "base/config.h"
#include "base/progress.h"
#include "crawler/db/database.h"
#include "crawler/db/sort_keys.h"
#include "crawler/db/transition.h"
#include "crawler/db/url_check.h"
#include "crawler/url/scope.h"
#include "segment/layout.h"

// An emitted value is a Fact, then a time rank and a datum, so that the latest of each kind comes first. A
// link is far commoner and has only its score rank, and a datum if it has metadata.

namespace nuthatch {
namespace {

enum class Fact : char { kKnown, kFetch, kSignature, kParseMetadata, kLink };

constexpr size_t kFactPrefixBytes = 9;
constexpr size_t kLinkPrefixBytes = 5;

struct UpdateSettings {
  UrlCheck check;
  UrlCheck known_check;  // For a crawldb that is merged in without the mapper.
  Schedule schedule;
  bool additions;
  bool purges_gone;
  bool purges_orphans;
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
  explicit FactMapper(UrlCheck check) : check_(std::move(check)), bare_size_(Encode(CrawlDatum()).size()) {}

  void Map(std::string_view url, std::string_view bytes, Emitter& out) override {
    if (!check_.Passes(url)) return;
    const CrawlDatum datum = CrawlDatum::Peek(bytes);
    const Fact fact = FactOf(datum.status);
    value_.assign(1, static_cast<char>(fact));
    if (fact == Fact::kLink) {
      AppendBigEndian(value_, ScoreRank(datum.score));
    } else {
      AppendBigEndian(value_, TimeRank(datum.fetch_time));
    }
    if (fact != Fact::kLink || bytes.size() > bare_size_) value_ += bytes;
    out.Emit(url, value_);
  }

 private:
  UrlCheck check_;
  size_t bare_size_;
  std::string value_;
};

// What the links to one URL add up to.
struct LinkSum {
  int64_t count = 0;
  float all = 0;
  float new_ones = 0;  // Less those whose pages gave their share on an earlier fetch.
  bool from_seed = false;
  WritableMap metadata;  // The best link's.

  void Add(std::string_view value, int64_t max_links) {
    const float score = ScoreOfRank(LoadBigEndian<uint32_t>(value.data() + 1));
    bool repeated = false;
    if (value.size() > kLinkPrefixBytes) {
      WritableMap marks = Decode<CrawlDatum>(value.substr(kLinkPrefixBytes)).metadata;
      repeated = marks.Has(kRepeatedLinkKey);
      from_seed |= marks.Has(kSeedKey);
      if (count == 0) metadata = std::move(marks);
    }
    if (++count > max_links) return;
    all += score;
    if (!repeated) new_ones += score;
  }
};

class UpdateReducer final : public Reducer {
 public:
  UpdateReducer(const UpdateSettings& settings, MapFileWriter out, Counters& counters)
      : settings_(settings),
        known_check_(settings.known_check),
        out_(std::move(out)),
        total_(counters["total"]),
        attempted_(counters["attempted"]),
        added_(counters["added"]) {}

  void Reduce(std::string_view url, Values& values) override {
    Gather(url, values);
    if (known_.empty() && !(settings_.additions && (fetched_ || links_.count > 0))) return;
    ++total_;
    added_ += known_.empty() ? 1 : 0;
    attempted_ += fetched_ ? 1 : 0;
    if (fetched_ || known_.empty() || links_.from_seed) return out_.Append(url, Encode(Rebuild()));
    if (links_.count > 0) {
      CrawlDatum datum = CrawlDatum::Peek(known_);
      datum.score += links_.new_ones;
      datum.Poke(known_.data());
    }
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
        links_.Add(value, settings_.max_links);
      } else if (std::exchange(last, fact) != fact) {
        TakeLatest(fact, value.substr(kFactPrefixBytes));
      }
    }
  }

  void TakeLatest(Fact fact, std::string_view bytes) {
    if (fact == Fact::kKnown) return Keep(bytes);
    auto datum = Decode<CrawlDatum>(bytes);
    if (fact == Fact::kFetch)
      fetched_ = {.fetch = std::move(datum)};
    else if (fetched_ && fact == Fact::kSignature)
      fetched_->signature = std::move(datum.signature);
    else if (fetched_)
      fetched_->parse_metadata = std::move(datum.metadata);
  }

  void Keep(std::string_view bytes) {
    const CrawlStatus status = CrawlDatum::Peek(bytes).status;
    if (settings_.purges_gone && status == CrawlStatus::kDbGone) return;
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
      datum = *old;
    } else {
      datum = {.fetch_time = settings_.now,
               .fetch_interval = settings_.schedule.DefaultInterval(),
               .metadata = std::move(links_.metadata)};
      datum.metadata.Erase(kRepeatedLinkKey);
      datum.metadata.Erase(kGenerateTimeKey);
    }
    datum.score += old ? links_.new_ones : links_.all;
    if (links_.from_seed) datum.metadata.Set(kSeedKey, std::string());
    return datum;
  }

  const UpdateSettings& settings_;
  UrlCheck known_check_;
  MapFileWriter out_;
  int64_t& total_;
  int64_t& attempted_;
  int64_t& added_;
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

}  // namespace

UpdateReport UpdateCrawlDb(const std::string& crawldb, const std::vector<std::string>& segments,
                           const UpdateOptions& options, const Config& config, JobRunner& runner) {
  const bool normalize = config.Bool("crawldb.url.normalizers", false) || options.normalize;
  const bool filter = config.Bool("crawldb.url.filters", false) || options.filter;
  const UpdateSettings settings{UrlCheck(config, normalize, filter),
                                UrlCheck(config, false, filter),
                                Schedule(config),
                                config.Bool("db.update.additions.allowed", true) && options.additions,
                                config.Bool("db.update.purge.404", false),
                                config.Bool("db.update.purge.orphans", false),
                                config.Int("db.update.max.inlinks", 10'000, 0),
                                NowMillis()};
  std::vector<JobInput> tables = FetchedTables(segments);
  Database db(crawldb, Database::Kind::kCrawlDb, config, options.force);
  const std::optional<std::string> scope = WidenedScope(crawldb, segments);

  Job job = db.NewJob("updatedb", normalize ? JobInput::Kind::kMapped : JobInput::Kind::kSorted,
                      std::move(tables), runner);
  job.make_mapper = [&](const MapTask&) { return std::make_unique<FactMapper>(settings.check); };
  job.make_reducer = [&, open = db.PartOpener()](const ReduceTask& task) {
    return std::make_unique<UpdateReducer>(settings, open(task), task.counters);
  };
  const Counters counters = runner.Run(job, db.Work());
  if (scope) ReplaceFile(JoinPath(crawldb, kScopeFileName), *scope);
  db.Publish();
  return {CounterValue(counters, "total"), CounterValue(counters, "attempted"),
          CounterValue(counters, "added")};
}

}  // namespace nuthatch
