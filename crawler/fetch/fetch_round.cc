#include "crawler/fetch/fetch_round.h"

#include <algorithm>

#include "crawler/db/page_state.h"
#include "crawler/sitemap/sitemap_reader.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxPagesHeld = 250'000;
constexpr size_t kEntriesReadAtOnce = 1'000;
constexpr size_t kRequestsStartedAtOnce = 64;
constexpr int kMaxRobotsRedirects = 5;
constexpr int kMaxRepeats = 2;

}  // namespace

FetchRound::FetchRound(FetchSession& session, FetchList& list, RedirectGate& gate, SegmentScope& scope,
                       FetchOutput& output, const RoundOptions& options)
    : session_(session),
      list_(list),
      gate_(gate),
      scope_(&scope),
      output_(&output),
      options_(options),
      time_limit_(SteadyMicros() + session.options.time_limit),
      deadline_(std::min(time_limit_, options.deadline.value_or(INT64_MAX))),
      rollover_(options.pause, options.pause_for_page),
      progress_("fetch", "URLs", list.Left()) {
  for (std::list<Exchange>* exchanges : {&session.in_flight, &session.answered}) {
    for (Exchange& exchange : *exchanges) exchange.is_wanted = Adopt(exchange.turn.request);
  }
  arrivals_ = std::exchange(session.under_way, {});
  std::erase_if(arrivals_, [this](const FetchRequest& request) { return !Adopt(request); });
  for (FetchRequest& request : std::exchange(session.postponed, {})) Follow(std::move(request));
}

bool FetchRound::Adopt(const FetchRequest& request) {
  if (request.IsForRobots()) return waiting_.try_emplace(request.robots_of).second;
  const bool is_listed = list_.Take(request.Key());
  pages_held_ += is_listed ? 1 : 0;
  return is_listed;
}

FetchRound::Ending FetchRound::Run() {
  // What a head start fetches is not under `generate`'s limits, and misses a depth that the last round
  // lowers.
  const bool may_overlap =
      options_.meanwhile && !gate_.LimitsPages() && scope_->Get().limits().depth >= Scope::Limits().depth;
  TakeAnswers();
  while (Left() > 0 && SteadyMicros() < deadline_) {
    if (options_.may_roll_over && IsRolloverDue()) {
      if (may_overlap) return Ending::kOverlaps;
      break;
    }
    if (may_overlap && rollover_.IsTimeToSplit(pages_done_, Left())) return Ending::kSplit;
    Step(deadline_);
  }
  const bool is_out_of_time = SteadyMicros() >= time_limit_;
  while ((is_out_of_time || options_.task != nullptr) && session_.client.InFlight() > 0) {
    session_.client.Poll(SteadyMicros() + kMicrosPerSecond);
    TakeAnswers();
  }
  if (Left() == 0) return left_sites_.empty() ? Ending::kDone : Ending::kRolledOver;
  return is_out_of_time ? Ending::kOutOfTime : Ending::kRolledOver;
}

void FetchRound::RunAhead(SegmentScope& scope, FetchOutput& output, const std::function<bool()>& is_over) {
  scope_ = &scope;
  output_ = &output;
  is_ahead_ = true;
  constexpr int64_t kLongestStep = kMicrosPerSecond / 50;
  while (Left() > 0 && SteadyMicros() < deadline_ && !is_over()) Step(SteadyMicros() + kLongestStep);
}

std::list<FetchRequest> FetchRound::TakeUnqueued() {
  for (auto& [name, requests] : waiting_) arrivals_.splice(arrivals_.end(), requests);
  return std::move(arrivals_);
}

void FetchRound::Step(int64_t deadline) {
  ReadList();
  QueueArrivals();
  StartDueRequests();
  const int64_t waited = AwaitNews(deadline);
  rollover_.Waited(waited, session_.schedule.BusyHosts(), running_.Micros());
  TakeAnswers();
  progress_.Add(0);
}

int64_t FetchRound::AwaitNews(int64_t deadline) {
  int64_t until = std::min(deadline, SteadyMicros() + kMicrosPerSecond / 4);
  const bool could_send = session_.client.HasRoom() && !output_->IsFull();
  if (could_send) until = std::min(until, session_.schedule.NextDue());
  const bool can_read = list_.Left() > 0 && pages_held_ < kMaxPagesHeld;
  const int64_t waited = session_.client.Poll(can_read || pages_held_ == 0 || !arrivals_.empty() ? 0 : until);
  return could_send ? waited : 0;
}

void FetchRound::ReadList() {
  for (size_t count = 0; count < kEntriesReadAtOnce && pages_held_ < kMaxPagesHeld; ++count) {
    std::optional<FetchRequest> request = list_.Next();
    if (!request) return;
    ++pages_held_;
    std::string listed = request->url;
    if (NormalizeUrl(request->url)) {
      if (listed != request->url) request->listed_as = std::move(listed);
      arrivals_.push_back(std::move(*request));
    } else {
      const std::string reason(Describe(HasHttpScheme(listed) ? Refusal::kMalformed : Refusal::kNotHttp));
      output_->AddSetback(*request, {Setback::Code::kProtoNotFound, reason, reason}, nullptr);
      CountPageDone();
    }
  }
}

void FetchRound::Follow(FetchRequest request) {
  if (is_ahead_) return session_.postponed.push_back(std::move(request));
  if (gate_.IsFresh(request.url) || !list_.Claim(request.url)) return;
  ++pages_held_;
  progress_.AddToTotal(1);
  arrivals_.push_back(std::move(request));
}

void FetchRound::CountPageDone() {
  --pages_held_;
  ++pages_done_;
  progress_.Add(1);
}

void FetchRound::WaitFor(std::string_view name, FetchRequest request) {
  std::list<FetchRequest>& requests = waiting_[std::string(name)];
  requests.push_back(std::move(request));
}

void FetchRound::StopWaitingFor(const std::string& name) {
  if (auto node = waiting_.extract(name)) arrivals_.splice(arrivals_.end(), node.mapped());
}

std::optional<Route> FetchRound::Screen(FetchRequest& request, int64_t now) {
  Admission admission = Admit(request, session_, *scope_, now);
  const bool is_judged =
      std::holds_alternative<Route>(admission) || std::holds_alternative<Setback>(admission);
  if (is_judged && Mentions(request.datum, kOnlyRobotsKey)) {
    CountPageDone();
  } else if (auto* route = std::get_if<Route>(&admission)) {
    return std::move(*route);
  } else if (std::holds_alternative<NeedsAddress>(admission)) {
    const std::string host(HostOf(request.url));
    WaitFor(host, std::move(request));
  } else if (std::holds_alternative<NeedsRobots>(admission) &&
             left_sites_.contains(std::string(OriginOf(request.url)))) {
    output_->AddLeftOver(request);
    CountPageDone();
  } else if (std::holds_alternative<NeedsRobots>(admission)) {
    const std::string origin(OriginOf(request.url));
    if (!waiting_.contains(origin)) arrivals_.push_back({.url = origin + "/robots.txt", .robots_of = origin});
    WaitFor(origin, std::move(request));
  } else if (request.IsForRobots()) {
    session_.sites.AddUnreachableRobots(request.robots_of, std::get<Setback>(admission), now);
    StopWaitingFor(request.robots_of);
  } else {
    output_->AddSetback(request, std::get<Setback>(admission), nullptr);
    CountPageDone();
  }
  return std::nullopt;
}

void FetchRound::QueueArrivals() {
  const int64_t now = SteadyMicros();
  for (const std::string& host : session_.resolver.TakeAnswered(now)) StopWaitingFor(host);
  for (; !arrivals_.empty(); arrivals_.pop_front()) {
    if (const std::optional<Route> route = Screen(arrivals_.front(), now)) {
      session_.schedule.Add(route->queue, route->paced_address, std::move(arrivals_.front()), now);
    }
  }
}

void FetchRound::StartDueRequests() {
  // Replies wait meanwhile, and a host's rest begins only when its reply is read.
  for (size_t count = 0; count < kRequestsStartedAtOnce && session_.client.HasRoom() && !output_->IsFull();
       ++count) {
    std::optional<HostSchedule::Turn> turn = session_.schedule.Take(SteadyMicros());
    if (!turn) return;
    // Addresses and rules may have expired while it was queued.
    if (std::optional<Route> route = Screen(turn->request, SteadyMicros()))
      Send(std::move(*turn), std::move(*route));
  }
}

void FetchRound::Send(HostSchedule::Turn turn, Route route) {
  const FetchOptions& options = session_.options;
  const FetchRequest& page = turn.request;
  HttpRequest request{
      .url = page.url,
      .addresses = std::move(route.addresses),
      .max_bytes = options.content_limit,
      .types = options.store_unparsed ? nullptr : &options.types,
      .spill_path = session_.spill ? JoinPath(session_.spill->Path(), std::to_string(session_.spill_count++))
                                   : output_->NewSpillPath(),
      .conditions = output_->validators().ConditionsFor(page.datum),
      .credentials = options.pace.hosts.CredentialsFor(OriginOf(page.url))};
  if (page.IsForRobots() || Mentions(page.datum, kSitemapKey)) {
    request.max_bytes = (page.IsForRobots() ? kMaxRobotsBytes : kMaxSitemapBytes) + 1;
    request.types = nullptr;
  }
  session_.schedule.Begin(turn, SteadyMicros());
  const auto exchange = session_.in_flight.insert(session_.in_flight.end(), {std::move(turn)});
  session_.client.Start(std::move(request), [&session = session_, exchange](HttpResponse response) {
    exchange->response = std::move(response);
    exchange->ended = SteadyMicros();
    session.answered.splice(session.answered.end(), session.in_flight, exchange);
  });
}

void FetchRound::TakeAnswers() {
  for (Exchange& exchange : std::exchange(session_.answered, {})) OnResponse(exchange);
}

void FetchRound::OnResponse(Exchange& exchange) {
  auto& [turn, is_wanted, now, response] = exchange;
  FetchRequest& request = turn.request;
  const std::string_view origin = OriginOf(request.url);
  const bool wait_too_long = response.retry_after > session_.schedule.LongestWait(turn.host);
  const bool ask_again = request.repeats < kMaxRepeats && !wait_too_long &&
                         (response.ending == HttpResponse::Ending::kStale || response.retry_after > 0);
  const int failures =
      request.IsForRobots() || ask_again ? 0 : session_.sites.CountFailures(origin, response, now);
  session_.schedule.End(turn.host, {response.duration, failures, response.retry_after}, now);
  if (wait_too_long || session_.sites.PutOffBy(origin, now) != nullptr) {
    arrivals_.splice(arrivals_.end(),
                     session_.schedule.TakeAll(turn.host));  // They need not wait to be refused.
  }

  if (!is_wanted) {
    if (!response.body_file.empty()) RemoveAll(response.body_file);
  } else if (ask_again) {
    ++request.repeats;
    arrivals_.push_back(std::move(request));
  } else if (request.IsForRobots()) {
    OnRobots(std::move(request), response, now);
  } else {
    OnPage(request, std::move(response));
  }
}

void FetchRound::OnRobots(FetchRequest request, const HttpResponse& response, int64_t now) {
  std::string target;
  if (response.HasReply() && response.IsRedirect() && request.redirects < kMaxRobotsRedirects &&
      ResolveUrl(request.url, response.location, target) && NormalizeUrl(target)) {
    if (!gate_.SharesTask(request.url, target)) return LeaveSiteToNextRound(request.robots_of, target);
    request.url = std::move(target);
    ++request.redirects;
    arrivals_.push_back(std::move(request));
    return;
  }
  session_.sites.AddRobots(request.robots_of, response, now);
  if (!response.body_file.empty()) RemoveAll(response.body_file);
  if (const RobotsRules* rules = session_.sites.RulesOf(request.robots_of, now)) {
    output_->AddSitemaps(request.url, rules->sitemaps());
  }
  StopWaitingFor(request.robots_of);
}

void FetchRound::LeaveSiteToNextRound(const std::string& origin, std::string_view robots_url) {
  options_.task->NoteRobotsElsewhere(HostOf(origin + '/'), HostOf(robots_url));
  left_sites_.insert(origin);
  StopWaitingFor(origin);
}

void FetchRound::OnPage(const FetchRequest& request, HttpResponse response) {
  if (response.IsSuccess() && response.ending <= HttpResponse::Ending::kCut) {
    output_->AddPage(request, std::move(response));
  } else if (response.is_unchanged) {
    output_->AddUnchanged(request, response);
  } else if (!response.HasReply() || !response.IsRedirect()) {
    output_->AddSetback(request, Setback::Of(response, request.url, Decode<CrawlDatum>(request.datum)),
                        &response);
  } else if (std::optional<FetchRequest> next = output_->AddRedirect(request, std::move(response), gate_)) {
    Follow(std::move(*next));
  }
  CountPageDone();
}

}  // namespace nuthatch
