#include "crawler/fetch/fetcher.h"

#include <fmt/core.h>

#include "crawler/fetch/fetch_round.h"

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

void ResumeRests(const std::string& segment, FetchSession& session) {
  if (!session.rest_log) {  // After its first round, a session knows them all.
    for (const auto& [host, rest] : RestLog::ReadAround(segment)) {
      session.schedule.RestUntil(host, SteadyMicros() + rest);
    }
  }
  session.rest_log.emplace(segment);
}

void EndRound(FetchSession& session) {
  const int64_t now = SteadyMicros();
  session.rest_log->Compact();
  session.schedule.Clear(now);
  session.resolver.ForgetExpired(now);
  session.sites.ForgetExpired(now);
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
      schedule(options.pace, SteadyMicros(), [this](std::string_view host, int64_t rest, bool in_flight) {
        rest_log->Note(host, rest, in_flight);
      }) {}

Fetcher::Fetcher(const Config& config) : session_(std::make_unique<FetchSession>(config)) {}

Fetcher::~Fetcher() = default;

FetchReport Fetcher::FetchSegment(const std::string& segment, const IsFresh& is_fresh) {
  const FetchOptions& options = session_->options;
  FetchList list(segment);
  SegmentScope scope(segment, session_->config);
  SegmentWriter writer(
      segment, {.content = options.store_content, .parse = options.parse, .partitions = list.Parts()});
  std::vector<FetchRequest> redirects = ResumeFromJournal(writer, list);
  scope.CatchUpAndSave(writer);
  ResumeRests(segment, *session_);

  FetchReport report;
  {
    FetchOutput output(segment, *session_, scope, writer);
    FetchRound round(*session_, list, scope, output, is_fresh);
    for (FetchRequest& request : redirects) {
      if (options.max_redirects > 0) round.Follow(std::move(request));
    }
    const size_t unfetched = round.Run();
    report = output.Finish();
    if (unfetched > 0) report.skipped.Add("out of time (fetcher.timelimit.mins)", {}, unfetched);
  }
  EndRound(*session_);
  scope.CatchUpAndSave(writer);
  writer.Commit();
  return report;
}

}  // namespace nuthatch
