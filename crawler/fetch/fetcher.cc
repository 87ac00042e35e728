#include "crawler/fetch/fetcher.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <set>

#include "crawler/db/page_state.h"
#include "crawler/fetch/background.h"
#include "crawler/fetch/fetch_round.h"
#include "crawler/fetch/head_start.h"

namespace nuthatch {
namespace {

constexpr int kCommitNiceness = 10;

// Strikes off the list what a killed run had fetched, and returns the redirects that it came upon.
std::vector<FetchRequest> ResumeFromJournal(SegmentWriter& writer, FetchList& list) {
  std::vector<FetchRequest> redirects;
  CrawlDatum source;
  writer.ForEachJournaled([&](const PageRecords::Entry& entry) {
    if (entry.table != SegmentTable::kForCrawlFetch) return;
    auto datum = Decode<CrawlDatum>(entry.stored);
    if (datum.status == CrawlStatus::kLinked) {
      if (datum.metadata.Has(kRepresentativeUrlKey) && !datum.metadata.Has(kHopCountKey))
        redirects.push_back(RedirectRequest(source, std::string(entry.url), std::move(datum)));
    } else {
      list.MarkDone(entry.url);
      source = std::move(datum);
    }
  });
  return redirects;
}

void ResumeRests(const std::string& segment, const std::string& home, FetchSession& session) {
  if (!session.rest_log) {  // After its first round, a session knows them all.
    for (const std::string& place : std::set{home, segment}) {
      for (const auto& [host, rest] : RestLog::ReadAround(place))
        session.schedule.RestUntil(host, SteadyMicros() + rest);
    }
  }
  session.rest_log.emplace(segment);
}

std::unique_ptr<SegmentWriter> WriterFor(const std::string& segment, const FetchOptions& options,
                                         size_t parts) {
  return std::make_unique<SegmentWriter>(
      segment,
      SegmentWriter::Options{.content = options.store_content, .parse = options.parse, .partitions = parts});
}

// Returns what frees the journal's space, which can take a second.
std::future<void> CommitFetched(const std::string& segment, SegmentScope& scope,
                                std::unique_ptr<SegmentWriter> writer, FetchTask* task) {
  scope.CatchUpAndSave(*writer);
  Descriptor journal = Descriptor::Open(writer->JournalPath(), O_RDONLY);
  task != nullptr ? task->Deliver(*writer) : writer->Commit();
  writer.reset();
  ForgetHeadStart(segment);
  return InBackground(0, [journal = std::move(journal)]() mutable { std::exchange(journal, {}); });
}

void ServeRequestsInFlight(HttpClient& client, const std::stop_token& stop, std::exception_ptr& error) {
  const std::stop_callback wake(stop, [&client] { client.Wake(); });
  try {
    while (!stop.stop_requested() && client.InFlight() > 0) client.Poll(SteadyMicros() + kMicrosPerSecond);
  } catch (...) {
    error = std::current_exception();
  }
}

}  // namespace

FetchSession::FetchSession(Config settings)
    : config(std::move(settings)),
      options(config),
      link_rules(config),
      budget(config),
      workers(MakeParserWorkers(config)),
      client(options.http, budget.arriving),
      resolver([this] { client.Wake(); }),
      sites(options),
      schedule(options.pace, SteadyMicros(), [this](std::string_view host, int64_t rest, bool is_sent) {
        rest_log->Note(host, rest, is_sent);
        if (task != nullptr) task->NoteRest(host, rest);
      }) {}

Fetcher::Fetcher(const Config& config, std::string spill_directory)
    : spill_directory_(std::move(spill_directory)), session_(std::make_unique<FetchSession>(config)) {}

Fetcher::~Fetcher() = default;

FetchReport Fetcher::FetchSegment(const std::string& segment, const RoundOptions& round_options) {
  between_rounds_ = {};
  if (error_between_rounds_) std::rethrow_exception(error_between_rounds_);
  if (!spill_directory_.empty() && !session_->spill) session_->spill.emplace(spill_directory_);
  const FetchOptions& options = session_->options;
  FetchList list(segment);
  SegmentScope scope(segment, session_->config);
  auto writer = WriterFor(segment, options, list.Parts());
  const size_t listed = list.Left();
  std::vector<FetchRequest> redirects = ResumeFromJournal(*writer, list);
  const bool had_head_start = session_->rest_log && session_->rest_log->IsOf(segment);
  if (list.Left() < listed && !had_head_start)
    Log(fmt::format("Resuming: {} of {} URLs are done", WithCommas(listed - list.Left()),
                    WithCommas(listed)));
  scope.CatchUpAndSave(*writer);
  session_->task = round_options.task;
  const std::string& home = round_options.task != nullptr ? round_options.task->Home() : segment;
  if (!had_head_start) ResumeRests(segment, home, *session_);

  std::optional<FetchOutput> output(std::in_place, segment, home, *session_, scope, *writer);
  RedirectGate gate(*session_, scope.Get(), round_options);
  FetchRound round(*session_, list, gate, scope, *output, round_options);
  for (FetchRequest& request : redirects) {
    // The journal does not say whether it had a place under the limits.
    if (options.max_redirects > 0 && !gate.LimitsPages()) round.Follow(std::move(request));
  }
  const FetchRound::Ending ending =
      HasGivenHeadStart(segment) ? FetchRound::Ending::kRolledOver : round.Run();
  std::string next;
  const bool wants_list = ending == FetchRound::Ending::kOverlaps;
  if (wants_list || ending == FetchRound::Ending::kSplit) {
    std::future<std::string> begun =
        InBackground(0, [&, copy = scope.Get()] { return BeginHeadStart(segment, copy); });
    round.RunAhead(scope, *output, [&] { return IsReady(begun); });
    next = begun.get();
  } else {
    session_->rest_log->Compact();
    EndRound(round);
  }
  FetchReport report = output->Finish();
  output.reset();
  if (ending == FetchRound::Ending::kOutOfTime)
    report.skipped.Add("out of time (fetcher.timelimit.mins)", {}, round.Left());
  report.has_rolled_over = ending == FetchRound::Ending::kRolledOver;
  const auto commit = [&] {
    freeing_ = CommitFetched(segment, scope, std::move(writer), round_options.task);
  };
  if (next.empty()) {
    commit();
    return report;
  }
  report.Merge(FetchAhead(round, next, wants_list, [&] {
    std::future<void> tidying = InBackground(0, [&] { const RestLog compacted(segment); });
    commit();
    round_options.meanwhile(next, wants_list);
    tidying.get();
  }));
  report.head_start = next;
  return report;
}

FetchReport Fetcher::FetchAhead(FetchRound& round, const std::string& head_start, bool wants_list,
                                const std::function<void()>& meanwhile) {
  SegmentScope scope(head_start, session_->config);
  auto writer = WriterFor(head_start, session_->options, 1);
  std::optional<FetchOutput> output(std::in_place, head_start, head_start, *session_, scope, *writer);
  session_->rest_log.emplace(head_start);
  std::future<void> behind = InBackground(kCommitNiceness, meanwhile);
  round.RunAhead(scope, *output, [&] { return IsReady(behind) && (wants_list || round.IsRolloverDue()); });
  EndRound(round);
  FetchReport report = output->Finish();
  output.reset();
  behind.get();
  if (wants_list) {
    scope.CatchUpAndSave(*writer);
  } else {
    session_->rest_log->Compact();
    freeing_ = CommitFetched(head_start, scope, std::move(writer), nullptr);
  }
  return report;
}

void Fetcher::EndRound(FetchRound& round) {
  FetchSession& session = *session_;
  const int64_t now = SteadyMicros();
  session.under_way = round.TakeUnqueued();
  session.under_way.splice(session.under_way.end(), session.schedule.Clear(now));
  std::erase_if(session.under_way, [](const FetchRequest& request) { return !request.IsUnderWay(); });
  session.resolver.ForgetExpired(now);
  session.sites.ForgetExpired(now);
  between_rounds_ = std::jthread([this](const std::stop_token& stop) {
    ServeRequestsInFlight(session_->client, stop, error_between_rounds_);
  });
}

}  // namespace nuthatch
