#include "crawler/db/dedup.h"

#include <fmt/core.h>

#include "base/strings.h"
#include "crawler/db/amend.h"
#include "crawler/db/sort_keys.h"
#include "crawler/url/host.h"
#include "crawler/url/url.h"
#include "segment/layout.h"

// The key is a signature and a group. A value is 8 bytes of rank for each criterion, the URL, a zero byte and
// the page's status.

namespace nuthatch {
namespace {

constexpr std::string_view kChangesOutput = "changes";

template <typename Enum>
Enum EnumOfWord(std::string_view word, const std::vector<std::string>& words) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (EqualsIgnoreCase(word, words[i])) return static_cast<Enum>(i);
  }
  throw UsageError(fmt::format("\"{}\" is not one of {}", word, Join(words, ", ")));
}

uint64_t RankBy(DedupOptions::Criterion criterion, std::string_view url, const CrawlDatum& datum) {
  switch (criterion) {
    case DedupOptions::Criterion::kScore:
      return ScoreRank(datum.score);
    case DedupOptions::Criterion::kHttpsOverHttp:
      return url.starts_with("https:") ? 0 : 1;
    case DedupOptions::Criterion::kFetchTime:
      return TimeRank(datum.fetch_time);
    default:
      return url.size();
  }
}

class SignatureMapper final : public Mapper {
 public:
  explicit SignatureMapper(const DedupOptions& options) : options_(options) {}

  void Map(std::string_view url, std::string_view bytes, Emitter& out) override {
    const CrawlStatus status = CrawlDatum::Peek(bytes).status;
    if (status != CrawlStatus::kDbFetched && status != CrawlStatus::kDbNotModified &&
        status != CrawlStatus::kDbDuplicate) {
      return;
    }
    const auto datum = Decode<CrawlDatum>(bytes);
    if (datum.signature.empty() || datum.metadata.Has(kHeldKey) || datum.metadata.Has(kSitemapKey)) return;
    key_ = datum.signature;
    if (options_.group == DedupOptions::Group::kHost) key_ += HostOf(url);
    if (options_.group == DedupOptions::Group::kDomain) key_ += RegisteredDomainOf(HostOf(url));
    value_.clear();
    for (const auto criterion : options_.order) AppendBigEndian(value_, RankBy(criterion, url, datum));
    out.Emit(key_, value_.append(url).append({'\0', static_cast<char>(status)}));
  }

 private:
  const DedupOptions& options_;
  std::string key_;
  std::string value_;
};

class WinnerReducer final : public Reducer {
 public:
  WinnerReducer(size_t rank_bytes, const ReduceTask& task)
      : rank_bytes_(rank_bytes),
        counters_(task.counters),
        changes_(task.OutputPart(kChangesOutput), CrawlDatum::kJavaClass, Compression::kNone) {}

  void Reduce(std::string_view, Values& values) override {
    for (bool wins = true; values.Next(); wins = false) {
      const std::string_view value = values.Value().substr(rank_bytes_);
      const bool was_duplicate = static_cast<CrawlStatus>(value.back()) == CrawlStatus::kDbDuplicate;
      if (!wins) ++counters_["duplicates"];
      if (wins != was_duplicate) continue;
      ++counters_[wins ? "restored" : "marked"];
      changes_.Append(
          value.substr(0, value.size() - 2),
          Encode(CrawlDatum{.status = wins ? CrawlStatus::kDbFetched : CrawlStatus::kDbDuplicate}));
    }
  }

  void Finish() override { changes_.Close(); }

 private:
  size_t rank_bytes_;
  Counters& counters_;
  SequenceWriter changes_;
};

void DefineDedup(Job& job, const Config&, const DedupOptions& options) {
  job.make_mapper = [&](const MapTask&) { return std::make_unique<SignatureMapper>(options); };
  job.make_reducer = [&](const ReduceTask& task) {
    return std::make_unique<WinnerReducer>(options.order.size() * sizeof(uint64_t), task);
  };
}

void TakeStatus(CrawlDatum& known, const CrawlDatum& change) { known.status = change.status; }

}  // namespace

void DedupOptions::SetGroup(std::string_view word) {
  group = EnumOfWord<Group>(word, {"none", "host", "domain"});
}

void DedupOptions::SetOrder(std::string_view words) {
  order.clear();
  for (const std::string_view word : Split(words, ',')) {
    order.push_back(EnumOfWord<Criterion>(word, {"score", "httpsOverHttp", "fetchTime", "urlLength"}));
  }
}

DedupReport Deduplicate(const std::string& crawldb, const DedupOptions& options, const Config& config,
                        JobRunner& runner) {
  CurrentTable(crawldb, "crawldb");
  Database db(crawldb, Database::Kind::kCrawlDb, config);
  Job job = db.NewJob("dedup", JobInput::Kind::kMapped, {}, runner);
  SetTasks<DefineDedup>(job, config, options);
  const Counters counters = runner.Run(job, db.Work());
  const DedupReport report{CounterValue(counters, "duplicates"), CounterValue(counters, "marked"),
                           CounterValue(counters, "restored")};
  if (report.marked + report.restored > 0) {
    AmendCrawlDb<TakeStatus>(db, "dedup, marking", {JoinPath(db.Work(), kChangesOutput)}, config, runner);
  }
  return report;
}

}  // namespace nuthatch
