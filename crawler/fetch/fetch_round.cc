#include "crawler/fetch/fetch_round.h"

#include <algorithm>

#include "crawler/url/url.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxPagesHeld = 250'000;
constexpr size_t kEntriesReadAtOnce = 5'000;
constexpr int kMaxRobotsRedirects = 5;
constexpr int kMaxRepeats = 2;

}  // namespace

FetchRound::FetchRound(FetchSession& session, FetchList& list, SegmentScope& scope, FetchOutput& output,
                       const Fetcher::IsFresh& is_fresh)
    : session_(session),
      list_(list),
      scope_(scope),
      output_(output),
      is_fresh_(is_fresh),
      progress_("fetch", "URLs", list.Left()) {}

size_t FetchRound::Run() {
  const int64_t deadline = SteadyMicros() + session_.options.time_limit;
  HttpClient& client = session_.client;
  while (pages_held_ + list_.Left() > 0 && SteadyMicros() < deadline) {
    ReadList();
    QueueArrivals();
    StartDueRequests();
    int64_t until = std::min(deadline, SteadyMicros() + kMicrosPerSecond / 4);
    if (client.HasRoom() && !output_.IsFull()) until = std::min(until, session_.schedule.NextDue());
    const bool can_read = list_.Left() > 0 && pages_held_ < kMaxPagesHeld;
    client.Poll(can_read || pages_held_ == 0 || !arrivals_.empty() ? 0 : until);
    progress_.Add(0);
  }
  while (client.InFlight() > 0) client.Poll(SteadyMicros() + kMicrosPerSecond);
  return pages_held_ + list_.Left();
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
      output_.AddSetback(*request, {Setback::Code::kProtoNotFound, reason, reason}, nullptr);
      CountPageDone();
    }
  }
}

void FetchRound::Follow(FetchRequest request) {
  if ((is_fresh_ && is_fresh_(request.url)) || !list_.Claim(request.url)) return;
  ++pages_held_;
  progress_.AddToTotal(1);
  arrivals_.push_back(std::move(request));
}

void FetchRound::CountPageDone() {
  --pages_held_;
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
  Admission admission = Admit(request, session_, scope_, now);
  if (auto* route = std::get_if<Route>(&admission)) return std::move(*route);
  if (std::holds_alternative<NeedsAddress>(admission)) {
    const std::string host(HostOf(request.url));
    WaitFor(host, std::move(request));
  } else if (std::holds_alternative<NeedsRobots>(admission)) {
    const std::string origin(OriginOf(request.url));
    if (!waiting_.contains(origin)) arrivals_.push_back({.url = origin + "/robots.txt", .robots_of = origin});
    WaitFor(origin, std::move(request));
  } else if (request.IsForRobots()) {
    session_.sites.AddUnreachableRobots(request.robots_of, std::get<Setback>(admission), now);
    StopWaitingFor(request.robots_of);
  } else {
    output_.AddSetback(request, std::get<Setback>(admission), nullptr);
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
  const FetchOptions& options = session_.options;
  while (session_.client.HasRoom() && !output_.IsFull()) {
    std::optional<HostSchedule::Turn> turn = session_.schedule.Take(SteadyMicros());
    if (!turn) return;
    // Addresses and rules may have expired while it was queued.
    std::optional<Route> route = Screen(turn->request, SteadyMicros());
    if (!route) continue;
    const bool for_robots = turn->request.IsForRobots();
    HttpRequest request{turn->request.url, std::move(route->addresses),
                        for_robots ? kMaxRobotsBytes + 1 : options.content_limit,
                        for_robots || options.store_unparsed, output_.NewSpillPath()};
    session_.schedule.Begin(*turn, SteadyMicros());
    session_.client.Start(std::move(request), [this, sent = std::move(*turn)](HttpResponse response) mutable {
      OnResponse(std::move(sent), std::move(response));
    });
  }
}

void FetchRound::OnResponse(HostSchedule::Turn turn, HttpResponse response) {
  const int64_t now = SteadyMicros();
  FetchRequest& request = turn.request;
  const std::string_view origin = OriginOf(request.url);
  const bool wait_too_long = response.retry_after > session_.options.pace.longest_wait;
  const bool ask_again = request.repeats < kMaxRepeats && !wait_too_long &&
                         (response.ending == HttpResponse::Ending::kStale || response.retry_after > 0);
  const int failures =
      request.IsForRobots() || ask_again ? 0 : session_.sites.CountFailures(origin, response, now);
  session_.schedule.End(turn.host, {response.duration, failures, response.retry_after}, now);
  if (wait_too_long || session_.sites.PutOffBy(origin, now) != nullptr) {
    arrivals_.splice(arrivals_.end(),
                     session_.schedule.TakeAll(turn.host));  // They need not wait to be refused.
  }

  if (ask_again) {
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
    request.url = std::move(target);
    ++request.redirects;
    arrivals_.push_back(std::move(request));
    return;
  }
  session_.sites.AddRobots(request.robots_of, response, now);
  if (!response.body_file.empty()) RemoveAll(response.body_file);
  StopWaitingFor(request.robots_of);
}

void FetchRound::OnPage(const FetchRequest& request, HttpResponse response) {
  if (response.IsSuccess() && response.ending <= HttpResponse::Ending::kCut) {
    output_.AddPage(request, std::move(response));
  } else if (!response.HasReply() || !response.IsRedirect()) {
    output_.AddSetback(request, Setback::Of(response, request.url), &response);
  } else if (std::optional<FetchRequest> next = output_.AddRedirect(request, std::move(response))) {
    Follow(std::move(*next));
  }
  CountPageDone();
}

}  // namespace nuthatch
