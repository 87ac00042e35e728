#include "crawler/fetch/fetcher.h"

#include <fmt/core.h>

#include <future>
#include <set>

#include "crawler/fetch/fetch_round.h"
#include "crawler/fetch/head_start.h"

namespace nuthatch {
namespace {

// Strikes off the list what a killed run had fetched, and returns the redirects that it came upon.
std::vector<FetchRequest> ResumeFromJournal(SegmentWriter& writer, FetchList& list) {
  const size_t listed = list.Left();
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
  if (list.Left() < listed) {
    Log(fmt::format("Resuming: {} of {} URLs are done", WithCommas(listed - list.Left()),
                    WithCommas(listed)));
  }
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

void CommitFetched(const std::string& segment, SegmentScope& scope, SegmentWriter& writer, FetchTask* task) {
  scope.CatchUpAndSave(writer);
  task != nullptr ? task->Deliver(writer) : writer.Commit();
  ForgetHeadStart(segment);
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
  SegmentWriter writer(
      segment, {.content = options.store_content, .parse = options.parse, .partitions = list.Parts()});
  std::vector<FetchRequest> redirects = ResumeFromJournal(writer, list);
  scope.CatchUpAndSave(writer);
  session_->task = round_options.task;
  const std::string& home = round_options.task != nullptr ? round_options.task->Home() : segment;
  ResumeRests(segment, home, *session_);

  std::optional<FetchOutput> output(std::in_place, segment, home, *session_, scope, writer);
  RedirectGate gate(*session_, scope.Get(), round_options);
  FetchRound round(*session_, list, gate, scope, *output, round_options);
  for (FetchRequest& request : redirects) {
    // The journal does not say whether it had a place under the limits.
    if (options.max_redirects > 0 && !gate.LimitsPages()) round.Follow(std::move(request));
  }
  const FetchRound::Ending ending =
      HasGivenHeadStart(segment) ? FetchRound::Ending::kRolledOver : round.Run();
  const bool gives_head_start = ending == FetchRound::Ending::kOverlaps;
  if (!gives_head_start) EndRound(round);
  FetchReport report = output->Finish();
  output.reset();
  if (ending == FetchRound::Ending::kOutOfTime)
    report.skipped.Add("out of time (fetcher.timelimit.mins)", {}, round.Left());
  report.has_rolled_over = ending == FetchRound::Ending::kRolledOver;
  if (gives_head_start) {
    FetchReport ahead = GiveHeadStart(round, segment, scope, writer, round_options);
    report.Merge(ahead);
    report.head_start = std::move(ahead.head_start);
  } else {
    CommitFetched(segment, scope, writer, round_options.task);
  }
  return report;
}

FetchReport Fetcher::GiveHeadStart(FetchRound& round, const std::string& segment, SegmentScope& scope,
                                   SegmentWriter& writer, const RoundOptions& round_options) {
  const std::string next = BeginHeadStart(segment, scope.Get());
  SegmentScope next_scope(next, session_->config);
  SegmentWriter next_writer(next, {});
  FetchOutput output(next, next, *session_, next_scope, next_writer);
  session_->rest_log.emplace(next);
  std::future<void> behind = std::async(std::launch::async, [&] {
    const RestLog compacted(segment);
    CommitFetched(segment, scope, writer, nullptr);
    round_options.meanwhile();
  });
  round.RunAhead(next_scope, output,
                 [&] { return behind.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  EndRound(round);
  FetchReport report = output.Finish();
  next_scope.CatchUpAndSave(next_writer);
  behind.get();
  report.head_start = next;
  return report;
}

void Fetcher::EndRound(FetchRound& round) {
  FetchSession& session = *session_;
  const int64_t now = SteadyMicros();
  session.rest_log->Compact();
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
