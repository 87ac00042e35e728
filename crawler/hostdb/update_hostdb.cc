#include "crawler/hostdb/update_hostdb.h"

#include <fmt/core.h>

#include "base/clock.h"
#include "base/config.h"
#include "base/parallel.h"
#include "crawler/db/lambda_tasks.h"
#include "crawler/db/locked_directory.h"
#include "crawler/db/seeds.h"
#include "crawler/db/url_check.h"
#include "crawler/fetch/resolver.h"
#include "crawler/hostdb/host_tally.h"
#include "crawler/url/rule_source.h"
#include "crawler/url/url.h"
#include "mapreduce/recipe.h"
#include "segment/layout.h"

// The key is a host. A value is a HostFact, then the old datum, a stated score or a tally.

namespace nuthatch {
namespace {

enum class HostFact : char { kOld, kScore, kTally };

struct HostDbSettings {
  HostDbOptions options;
  UrlCheck check;
  HostFields fields;
  int64_t recheck_millis;
  int64_t max_dns_failures;  // Negative for no limit.
  size_t resolver_threads;
  int64_t now;
};

// The rules judge a host by its root.
void EmitHostFact(UrlCheck& check, std::string_view host, HostFact fact, std::string_view bytes,
                  Emitter& out) {
  const std::string root = fmt::format("http://{}/", host);
  std::string_view url = root;
  if (!host.empty() && check.Passes(url)) out.Emit(HostOf(url), static_cast<char>(fact) + std::string(bytes));
}

// A crawldb is sorted, so a host's URLs come in runs, and each run is emitted as one value.
class HostTallyMapper final : public Mapper {
 public:
  explicit HostTallyMapper(const HostDbSettings& settings)
      : fields_(settings.fields), check_(settings.check) {}

  void Map(std::string_view url, std::string_view bytes, Emitter& out) override {
    if (const std::string_view host = HostOf(url); host != host_) {
      Finish(out);
      host_ = host;
    }
    tally_.Add(url, Decode<CrawlDatum>(bytes), fields_);
  }

  void Finish(Emitter& out) override {
    EmitHostFact(check_, host_, HostFact::kTally, Encode(std::exchange(tally_, {})), out);
  }

 private:
  const HostFields& fields_;
  UrlCheck check_;
  std::string host_;
  HostTally tally_;
};

void MapTopHost(UrlCheck& check, std::string_view line, Emitter& out) {
  line = Trim(line);
  if (line.empty() || line[0] == '#') return;
  const auto [host, number] = SplitFirstWord(line);
  const std::optional<double> score = ParseDouble(number);
  std::string root = fmt::format("http://{}/", host);
  if (!score || host.contains('/') || !NormalizeUrl(root)) {
    throw DecodeError("expected a host, a tab and a score");
  }
  std::string bytes;
  DataOutput(bytes).Float(static_cast<float>(*score));
  EmitHostFact(check, HostOf(root), HostFact::kScore, bytes, out);
}

class HostReducer final : public Reducer {
 public:
  HostReducer(const HostDbSettings& settings, const ReduceTask& task)
      : settings_(settings),
        out_(task.OutputPart(kCurrent), HostDatum::kJavaClass, Compression::kNone),
        hosts_(task.counters["hosts"]) {}

  void Reduce(std::string_view host, Values& values) override {
    HostDatum datum;
    HostTally tally;
    while (values.Next()) {
      const HostFact fact{values.Value()[0]};
      const std::string_view bytes = values.Value().substr(1);
      if (fact == HostFact::kOld) datum = Decode<HostDatum>(bytes);
      if (fact == HostFact::kScore) datum.score = DataInput(bytes).Float();
      if (fact == HostFact::kTally) tally.Add(Decode<HostTally>(bytes));
    }
    if (settings_.options.crawldb) tally.Apply(settings_.fields, datum);
    if (datum.counts.Urls() < settings_.options.min_urls) return;
    batch_.emplace_back(host, std::move(datum));
    if (batch_.size() == kBatchHosts) WriteBatch();
  }

  void Finish() override {
    WriteBatch();
    out_.Close();
  }

 private:
  static constexpr size_t kBatchHosts = 4096;  // Their names are looked up side by side.

  bool WantsLookUp(const HostDatum& datum) const {
    const HostDbOptions& options = settings_.options;
    if (datum.last_check == 0) return options.check_new;
    const int64_t rest = (settings_.now - datum.last_check) / std::max<int64_t>(1, datum.dns_failures);
    return (datum.dns_failures > 0 ? options.check_failed : options.check_known) &&
           (options.force || rest >= settings_.recheck_millis);
  }

  void WriteBatch() {
    std::vector<std::pair<std::string, HostDatum>*> wanted;
    for (auto& entry : batch_) {
      if (WantsLookUp(entry.second)) wanted.push_back(&entry);
    }
    const auto look_up = [&](size_t i) {
      auto& [host, datum] = *wanted[i];
      datum.dns_failures = LookUpHost(host).addresses.empty() ? datum.dns_failures + 1 : 0;
      datum.last_check = settings_.now;
    };
    ParallelFor(wanted.size(), look_up, settings_.resolver_threads);
    for (const auto& [host, datum] : std::exchange(batch_, {})) {
      const bool just_checked = datum.last_check == settings_.now;
      if (just_checked && settings_.max_dns_failures >= 0 && datum.dns_failures > settings_.max_dns_failures)
        continue;
      out_.Append(host, Encode(datum));
      ++hosts_;
    }
  }

  const HostDbSettings& settings_;
  SequenceWriter out_;
  int64_t& hosts_;
  std::vector<std::pair<std::string, HostDatum>> batch_;
};

void DefineHostDb(Job& job, const Config& config, const HostDbOptions& options, int64_t now) {
  const HostDbSettings& settings = job.Keep(
      HostDbSettings{options, UrlCheck(config, options.normalize, options.filter), HostFields(config),
                     config.Int("hostdb.recheck.interval", kSecondsPerDay * 1000, 0),
                     config.Int("hostdb.purge.failed.hosts.threshold", 3, -1),
                     static_cast<size_t>(config.Int("hostdb.num.resolvers.threads", 25, 1, 1000)), now});
  job.make_mapper = [&, inputs = job.inputs](const MapTask& task) -> std::unique_ptr<Mapper> {
    const JobInput& input = inputs[task.input];
    if (input.java_class == CrawlDatum::kJavaClass) return std::make_unique<HostTallyMapper>(settings);
    return MapWith([check = settings.check, is_list = input.kind == JobInput::Kind::kLines](
                       std::string_view key, std::string_view value, Emitter& out) mutable {
      is_list ? MapTopHost(check, value, out) : EmitHostFact(check, key, HostFact::kOld, value, out);
    });
  };
  job.make_reducer = [&](const ReduceTask& task) { return std::make_unique<HostReducer>(settings, task); };
}

}  // namespace

int64_t UpdateHostDb(const std::string& hostdb, const HostDbOptions& options, const Config& config,
                     JobRunner& runner) {
  Job job{.name = "updatehostdb"};
  if (options.crawldb) {
    job.inputs.push_back(
        {JobInput::Kind::kMapped, CurrentTable(*options.crawldb, "crawldb"), CrawlDatum::kJavaClass});
  }
  if (options.top_hosts) {
    for (std::string& file : ListSeedFiles(*options.top_hosts, "list of hosts")) {
      job.inputs.push_back({JobInput::Kind::kLines, std::move(file)});
    }
  }
  const LockedDirectory db(hostdb);
  if (const std::string old = JoinPath(hostdb, kCurrent); Exists(old) && !ListDirectory(old).empty()) {
    job.inputs.push_back({JobInput::Kind::kMapped, old, HostDatum::kJavaClass});
  }
  if (job.inputs.empty())
    throw Error(fmt::format("no hostdb at {}; give -crawldb or -tophosts to make one", hostdb));
  job.partitions = PartitionsForTables(job.inputs, runner);
  SetTasks<DefineHostDb>(job, config, options, NowMillis());
  const Counters counters = runner.Run(job, db.Work());
  db.Publish(kCurrent);
  return CounterValue(counters, "hosts");
}

}  // namespace nuthatch
