#pragma once

#include <optional>
#include <string>

#include "crawler/fetch/fetch_report.h"
#include "crawler/fetch/fetch_request.h"
#include "crawler/fetch/fetch_session.h"
#include "crawler/fetch/redirect_gate.h"
#include "crawler/fetch/setback.h"
#include "crawler/fetch/validators.h"
#include "crawler/parse/parse_queue.h"
#include "crawler/parse/segment_scope.h"

namespace nuthatch {

// Turns what became of each page into its segment's records, and counts it. Not thread-safe.
class FetchOutput {
 public:
  // `home` is the segment, or the one that it is a task's copy of. The references must outlive this.
  FetchOutput(const std::string& segment, const std::string& home, FetchSession& session, SegmentScope& scope,
              SegmentWriter& writer);

  // Whether the parsers are behind, so that no more should be fetched. The client is woken when that changes.
  bool IsFull() { return queue_.IsFull(); }

  std::string NewSpillPath() { return queue_.NewSpillPath(); }

  const Validators& validators() const { return validators_; }

  void AddPage(const FetchRequest& request, HttpResponse response);
  void AddUnchanged(const FetchRequest& request, const HttpResponse& response);

  // Records the sitemaps that the robots.txt at `robots_url` names as links, for the next round.
  void AddSitemaps(const std::string& robots_url, const std::vector<std::string>& sitemaps);

  // Records the target too, if the crawl may go there, and returns its request if it may do so in this round.
  std::optional<FetchRequest> AddRedirect(const FetchRequest& request, HttpResponse response,
                                          RedirectGate& gate);

  // Counts a URL that gets no record, as its robots.txt is another task's to ask for.
  void AddLeftOver(const FetchRequest& request);

  // `response` is null if nothing was asked.
  void AddSetback(const FetchRequest& request, const Setback& setback, const HttpResponse* response);

  // Waits for the parsers.
  FetchReport Finish();

 private:
  bool MayGoTo(const FetchRequest& request, const CrawlDatum& listed, std::string& target);
  Content ContentOf(const FetchRequest& request, const CrawlDatum& fetched, HttpResponse& response) const;
  void Journal(const PageRecords& records);

  std::string segment_name_;
  FetchSession& session_;
  SegmentScope& scope_;
  SegmentWriter& writer_;
  Validators validators_;
  FetchReport report_;
  ParseQueue queue_;
};

// The request for where a page redirects to, given the page's fetch datum and the target's `linked` one.
FetchRequest RedirectRequest(const CrawlDatum& source, std::string target, CrawlDatum linked);

}  // namespace nuthatch
