#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "crawler/db/selector.h"
#include "crawler/fetch/fetch_report.h"

namespace nuthatch {

class Config;
class FetchRound;
class SegmentWriter;
struct FetchSession;

// On a fetch list's entry that stands only for its site's robots.txt, and the sitemaps that that names.
inline constexpr std::string_view kOnlyRobotsKey = "_only_robots_";

// What a round needs of the task that runs it on a local copy of one fetch list, beside other such tasks.
class FetchTask {
 public:
  virtual ~FetchTask() = default;

  // The segment that the list is from.
  virtual const std::string& Home() const = 0;

  // Whether no other task can have this host.
  virtual bool Owns(std::string_view host) const = 0;

  // Told that the robots.txt of `host` lies on `other`, which this task does not own.
  virtual void NoteRobotsElsewhere(std::string_view host, std::string_view other) = 0;

  // Told of each rest as it begins.
  virtual void NoteRest(std::string_view host, int64_t rest) = 0;

  // Takes the journaled records, in place of a commit.
  virtual void Deliver(SegmentWriter& writer) = 0;
};

// Times are in microseconds.
struct RoundOptions {
  // If given, a redirect to what this crawldb has, and the run need not fetch, is not followed.
  std::string crawldb;
  std::optional<CrawlRun> run;

  // With either of the next two, the round may end with URLs unfetched, which stay due, and with requests in
  // flight, which go on unless there is a `task`. That needs a Fetcher with a `spill_directory`.
  std::optional<int64_t> deadline;  // By SteadyMicros.
  bool may_roll_over = false;       // Whether slow hosts may be left to the next round.

  int64_t pause = 0;          // Between the last two rounds.
  double pause_for_page = 0;  // The same, for each page of the first of them.

  // Lets the end of the list be fetched into a new segment, a head start, while another thread commits this
  // one and then calls this. A head start that `wants_list` is the next round's segment; any other is
  // committed too.
  std::function<void(const std::string& head_start, bool wants_list)> meanwhile;

  FetchTask* task = nullptr;
};

// Fetches segments, politely. Keep one for a whole crawl: connections, addresses, robots.txt rules, each
// host's rest and the parser workers all carry over from round to round. Not thread-safe, and of no more use
// once it has thrown.
class Fetcher {
 public:
  // Throws for a bad property. `spill_directory` is made when first needed, and goes with the fetcher.
  explicit Fetcher(const Config& config, std::string spill_directory = {});
  ~Fetcher();

  // Fetches a local segment's fetch list and commits crawl_fetch and content, and with `fetcher.parse` the
  // parsed tables too. Every listed URL gets a datum unless the round ends early. Rewrites SEGMENT/scope if
  // the scope has changed. Each page is journaled as it arrives, so the process may be killed or interrupted
  // at any time, and the same call then fetches only the rest.
  FetchReport FetchSegment(const std::string& segment, const RoundOptions& round_options = {});

 private:
  FetchReport FetchAhead(FetchRound& round, const std::string& head_start, bool wants_list,
                         const std::function<void()>& meanwhile);
  void EndRound(FetchRound& round);

  std::string spill_directory_;
  std::unique_ptr<FetchSession> session_;
  std::future<void> freeing_;  // The last journal's space.
  std::exception_ptr error_between_rounds_;
  std::jthread between_rounds_;  // Serves the requests in flight.
};

}  // namespace nuthatch
