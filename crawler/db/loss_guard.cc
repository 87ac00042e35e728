#include "crawler/db/loss_guard.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/clock.h"
#include "base/strings.h"
#include "crawler/db/amend.h"
#include "crawler/db/page_state.h"
#include "crawler/db/schedule.h"
#include "crawler/url/url.h"
#include "segment/layout.h"

// The key is a host. Its values are first each mapper's counts of its pages, then its doubted pages twice
// over: grouped by their text, to be counted, and again with their URLs, to be judged.

namespace nuthatch {
namespace {

constexpr int64_t kLeastGuardedPages = 100;
constexpr int64_t kShareOfPages = 5;
constexpr int64_t kLeastCollapsed = 10;  // Pages that differed, and now say the same.
constexpr int64_t kLeastOfSample = 10;
constexpr uint64_t kShrinkFactor = 4;
constexpr std::string_view kVerdictsOutput = "verdicts";
constexpr std::string_view kHoldsOutput = "holds";

enum GuardValue : uint8_t { kPageCounts, kDoubtToCount, kDoubtToJudge };

struct GuardSettings {
  GuardOptions options;
  int64_t now;
  int64_t grace_millis;
};

struct Doubt {
  int64_t text = 0;
  int64_t was = 0;
  int64_t since = 0;
  bool is_lost = false;
  bool is_held = false;
  bool is_of_this_run = false;

  static Doubt Read(DataInput& in) {
    return {in.Long(), in.Long(), in.Long(), in.Bool(), in.Bool(), in.Bool()};
  }

  void Write(DataOutput& out) const {
    for (const int64_t number : {text, was, since}) out.Long(number);
    for (const bool flag : {is_lost, is_held, is_of_this_run}) out.Bool(flag);
  }
};

class DoubtMapper final : public Mapper {
 public:
  explicit DoubtMapper(int64_t run_start) : run_start_(run_start) {}

  void Map(std::string_view url, std::string_view bytes, Emitter& out) override {
    if (const CrawlDatum head = CrawlDatum::Peek(bytes); !Schedule::LastAttempt(head)) return;
    const auto datum = Decode<CrawlDatum>(bytes);
    const auto* since = datum.metadata.Find<int64_t>(kDoubtKey);
    if (since == nullptr && !IsPage(datum)) return;
    if (HostOf(url) != host_) {
      Finish(out);
      host_ = HostOf(url);
    }
    const bool is_of_this_run = Schedule::LastAttempt(datum) >= run_start_;
    ++pages_;
    asked_ += is_of_this_run || since != nullptr ? 1 : 0;
    if (since == nullptr) {
      targets_ += datum.metadata.Has(kHopKey) ? 1 : 0;
      return;
    }
    moved_ += datum.status == CrawlStatus::kDbRedirTemp || datum.status == CrawlStatus::kDbRedirPerm ? 1 : 0;

    const int64_t text = ValueOr<int64_t>(datum.metadata, kTextKey, 0);
    const int64_t was = ValueOr<int64_t>(datum.metadata, kWasKey, 0);
    const bool is_lost = !IsPage(datum) || kShrinkFactor * TextLengthOf(text) < TextLengthOf(was);
    const std::string doubt =
        Encode(Doubt{text, was, *since, is_lost, datum.metadata.Has(kHeldKey), is_of_this_run});
    out.Emit(host_, char{kDoubtToCount} + doubt);
    out.Emit(host_, (char{kDoubtToJudge} + doubt).append(url));
  }

  void Finish(Emitter& out) override {
    if (pages_ == 0) return;
    std::string value(1, kPageCounts);
    for (int64_t* count : {&pages_, &asked_, &targets_, &moved_})
      DataOutput(value).Long(std::exchange(*count, 0));
    out.Emit(host_, value);
  }

 private:
  int64_t run_start_;
  std::string host_;
  int64_t pages_ = 0;
  int64_t asked_ = 0;
  int64_t targets_ = 0;
  int64_t moved_ = 0;
};

// What has become of one host's pages.
class HostLosses {
 public:
  void AddPages(DataInput& in) {
    for (int64_t* count : {&pages_, &asked_, &targets_, &moved_}) *count += in.Long();
  }

  // They come in order of text and then of earlier text.
  void Count(const Doubt& doubt) {
    if (doubt.is_lost) {
      ++suspects_;
      return;
    }
    if (doubt.text != last_.text) alike_ = earlier_texts_ = 0;
    earlier_texts_ += alike_ == 0 || doubt.was != last_.was || doubt.was == 0 ? 1 : 0;
    ++alike_;
    last_ = doubt;
    if (earlier_texts_ < kLeastCollapsed) return;
    const bool is_news = collapsed_.empty() || collapsed_.back() != doubt.text;
    if (is_news) collapsed_.push_back(doubt.text);
    suspects_ += is_news ? alike_ : 1;
  }

  bool IsSuspect(const Doubt& doubt) const {
    return doubt.is_lost ||
           std::binary_search(collapsed_.begin(), collapsed_.end(), doubt.text, std::less<uint64_t>());
  }

  bool AreTooMany(GuardOptions::Stage stage) const {
    const bool is_sample = stage != GuardOptions::Stage::kWhole;
    return pages() >= kLeastGuardedPages && suspects_ >= kLeastOfSample &&
           suspects_ * kShareOfPages > (is_sample ? asked_ - StandIns() : pages());
  }

  int64_t pages() const { return pages_ - StandIns(); }

 private:
  // Where lost pages now redirect to, such as a login page for each, makes the host no larger.
  int64_t StandIns() const { return std::min(targets_, moved_); }

  int64_t pages_ = 0;
  int64_t asked_ = 0;
  int64_t targets_ = 0;
  int64_t moved_ = 0;
  int64_t suspects_ = 0;
  Doubt last_;
  int64_t alike_ = 0;
  int64_t earlier_texts_ = 0;
  std::vector<int64_t> collapsed_;
};

class VerdictReducer final : public Reducer {
 public:
  VerdictReducer(const GuardSettings& settings, const ReduceTask& task)
      : settings_(settings),
        task_(task),
        verdicts_(task.OutputPart(kVerdictsOutput), CrawlDatum::kJavaClass, Compression::kNone) {}

  void Reduce(std::string_view host, Values& values) override {
    HostLosses losses;
    GuardReport::Host holds{.until = INT64_MAX};
    const std::vector<std::string>& confirmed = settings_.options.confirmed;
    const bool is_confirmed = std::any_of(confirmed.begin(), confirmed.end(), [&](const std::string& name) {
      return name == host || name == "all";
    });
    while (values.Next()) {
      DataInput in(values.Value());
      const uint8_t kind = in.Byte();
      if (kind == kPageCounts) {
        losses.AddPages(in);
        continue;
      }
      const Doubt doubt = Doubt::Read(in);
      if (kind == kDoubtToCount) {
        losses.Count(doubt);
        continue;
      }
      const bool is_over = is_confirmed || doubt.since + settings_.grace_millis <= settings_.now;
      const bool holds_it =
          !is_over && ((doubt.is_held && !doubt.is_of_this_run) ||
                       (losses.IsSuspect(doubt) && losses.AreTooMany(settings_.options.stage)));
      Record(in.Rest(), doubt, holds_it,
             holds_it || (!is_over && settings_.options.stage == GuardOptions::Stage::kMidRun));
      if (!holds_it) continue;
      ++holds.held;
      holds.until = std::min(holds.until, doubt.since + settings_.grace_millis);
    }
    if (holds.held > 0) holds_ += fmt::format("{} {} {} {}\n", host, holds.held, losses.pages(), holds.until);
  }

  void Finish() override {
    verdicts_.Close();
    WriteFile(task_.OutputPart(kHoldsOutput), holds_);
  }

 private:
  // A verdict is a datum with the keys that are to stay.
  void Record(std::string_view url, const Doubt& doubt, bool is_held, bool is_doubted) {
    if (is_doubted && is_held == doubt.is_held) return;
    CrawlDatum verdict;
    if (is_held) verdict.metadata.Set(kHeldKey, doubt.since);
    if (is_doubted) verdict.metadata.Set(kDoubtKey, doubt.since);
    verdicts_.Append(url, Encode(verdict));
    ++task_.counters["verdicts"];
  }

  const GuardSettings& settings_;
  ReduceTask task_;
  SequenceWriter verdicts_;
  std::string holds_;
};

void ApplyVerdict(CrawlDatum& known, const CrawlDatum& verdict) {
  if (!verdict.metadata.Has(kDoubtKey)) known.metadata.Erase(kWasKey);
  known.metadata.Erase(kDoubtKey);
  known.metadata.Erase(kHeldKey);
  known.metadata.SetAll(verdict.metadata);
}

GuardReport ReadHolds(const std::string& output) {
  GuardReport report;
  for (const std::string& part : PartFiles(output)) {
    const std::string text = ReadFile(part);
    for (const std::string_view line : Split(text, '\n')) {
      const std::vector<std::string_view> words = Split(line, ' ');
      const auto number = [&](size_t i) { return ParseInt(words.at(i)).value_or(0); };
      report.hosts.push_back({std::string(words[0]), number(1), number(2), number(3)});
    }
  }
  return report;
}

void DefineGuard(Job& job, const Config&, const GuardSettings& settings) {
  job.make_mapper = [&](const MapTask&) { return std::make_unique<DoubtMapper>(settings.options.run_start); };
  job.make_reducer = [&](const ReduceTask& task) { return std::make_unique<VerdictReducer>(settings, task); };
}

}  // namespace

std::string GuardReport::Describe() const {
  std::string text;
  for (const Host& host : hosts) {
    text += fmt::format(
        "Held back: {} of the {} pages of {} went or lost their text at once; their earlier versions stay "
        "until {}\n",
        WithCommas(host.held), WithCommas(host.pages), host.name, FormatLocalTime(host.until, "%F %R"));
  }
  return text.empty() ? text : text + "To accept that now: nutch crawl CRAWL_DIR -confirm HOST\n";
}

GuardReport GuardAgainstLosses(const std::string& crawldb, const GuardOptions& options, const Config& config,
                               JobRunner& runner) {
  const GuardSettings settings{options, NowMillis(), Schedule(config).GraceMillis()};
  Database db(crawldb, Database::Kind::kCrawlDb, config, true);
  Job job = db.NewJob("guard", JobInput::Kind::kMapped, {}, runner);
  SetTasks<DefineGuard>(job, config, settings);
  const Counters counters = runner.Run(job, db.Work());
  GuardReport report = ReadHolds(JoinPath(db.Work(), kHoldsOutput));
  if (CounterValue(counters, "verdicts") > 0) {
    AmendCrawlDb<ApplyVerdict>(db, "guard, marking", {JoinPath(db.Work(), kVerdictsOutput)}, config, runner);
  }
  return report;
}

}  // namespace nuthatch
