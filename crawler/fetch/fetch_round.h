#pragma once

#include <list>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "base/progress.h"
#include "crawler/fetch/admission.h"
#include "crawler/fetch/fetch_list.h"
#include "crawler/fetch/fetch_output.h"
#include "crawler/fetch/fetcher.h"
#include "crawler/fetch/rollover.h"

namespace nuthatch {

// The loop that takes one fetch list's requests through look-up, robots.txt, the schedule and the network.
class FetchRound {
 public:
  // The arguments must outlive this.
  FetchRound(FetchSession& session, FetchList& list, RedirectGate& gate, SegmentScope& scope,
             FetchOutput& output, const RoundOptions& options);

  // Adds a redirect's target, unless it is in the round already or is fresh.
  void Follow(FetchRequest request);

  // After the last two, RunAhead is to fetch what is left into a head start: after kOverlaps until the next
  // list is made, and after kSplit until this round is through.
  enum class Ending { kDone, kOutOfTime, kRolledOver, kOverlaps, kSplit };

  Ending Run();

  // Goes on into another segment, until `is_over`. Redirects wait, for the crawldb is changing.
  void RunAhead(SegmentScope& scope, FetchOutput& output, const std::function<bool()>& is_over);

  // At the end: the requests that are not in the schedule.
  std::list<FetchRequest> TakeUnqueued();

  bool IsRolloverDue() const { return rollover_.IsDue(pages_done_); }

  // How many URLs have no record.
  size_t Left() const { return pages_held_ + list_.Left(); }

 private:
  // Takes over a request that the last round left, unless this one's list has no place for it.
  bool Adopt(const FetchRequest& request);

  void Step(int64_t deadline);

  // Returns how long it waited for hosts, rather than for the parsers.
  int64_t AwaitNews(int64_t deadline);

  void Send(HostSchedule::Turn turn, Route route);
  void TakeAnswers();
  void ReadList();
  void QueueArrivals();
  void StartDueRequests();

  // Returns the route of a request that may be sent, and otherwise takes the request over.
  std::optional<Route> Screen(FetchRequest& request, int64_t now);

  // The name is that of a host being looked up, or of an origin whose robots.txt is being fetched.
  void WaitFor(std::string_view name, FetchRequest request);
  void StopWaitingFor(const std::string& name);

  void OnResponse(Exchange& exchange);
  void OnRobots(FetchRequest request, const HttpResponse& response, int64_t now);
  void LeaveSiteToNextRound(const std::string& origin, std::string_view robots_url);
  void OnPage(const FetchRequest& request, HttpResponse response);
  void CountPageDone();

  FetchSession& session_;
  FetchList& list_;
  RedirectGate& gate_;
  SegmentScope* scope_;
  FetchOutput* output_;
  bool is_ahead_ = false;
  std::unordered_set<std::string> left_sites_;  // Origins whose robots.txt is on another task's host.
  size_t pages_done_ = 0;
  const RoundOptions& options_;
  std::list<FetchRequest> arrivals_;  // To be screened and queued.
  std::unordered_map<std::string, std::list<FetchRequest>> waiting_;
  size_t pages_held_ = 0;  // Read or followed, and not yet recorded.
  int64_t time_limit_;
  int64_t deadline_;
  Stopwatch running_;
  Rollover rollover_;
  Progress progress_;
};

}  // namespace nuthatch
