#include "crawler/fetch/redirect_gate.h"

#include "base/clock.h"
#include "crawler/url/url.h"
#include "segment/layout.h"

namespace nuthatch {

RedirectGate::RedirectGate(const FetchSession& session, const Scope& scope, const RoundOptions& options)
    : options_(options), allowance_(scope.limits(), session.options.pace.hosts) {
  if (!options.crawldb.empty()) selector_.emplace(session.config, NowMillis(), options.run);
}

std::optional<CrawlDatum> RedirectGate::Known(std::string_view url) {
  if (options_.crawldb.empty()) return std::nullopt;
  if (!crawldb_) crawldb_.emplace(CurrentTable(options_.crawldb, "crawldb"), CrawlDatum::kJavaClass);
  std::vector<CrawlDatum> found = crawldb_->Find<CrawlDatum>(url);
  return found.empty() ? std::nullopt : std::optional(std::move(found[0]));
}

bool RedirectGate::SharesTask(std::string_view source, std::string_view target) const {
  return options_.task == nullptr || HostOf(source) == HostOf(target) || options_.task->Owns(HostOf(target));
}

RedirectGate::Passage RedirectGate::Judge(const FetchRequest& source, std::string_view target) {
  if (!SharesTask(source.url, target)) return Passage::kNextRound;
  if (!LimitsPages()) return Passage::kFollow;
  const bool place_fits = !allowance_.LimitsHosts() || HostOf(source.url) == HostOf(target);
  if (place_fits && !Decode<CrawlDatum>(source.datum).metadata.Has(kNoPlaceKey)) return Passage::kFollow;
  const std::optional<CrawlDatum> known = Known(target);
  return known && !Allowance::NeedsPlace(*known) ? Passage::kFollowWithoutPlace : Passage::kNextRound;
}

bool RedirectGate::IsFresh(std::string_view url) {
  const std::optional<CrawlDatum> known = Known(url);
  return known && selector_->Judge(url, *known, Encode(*known)) == Selector::Verdict::kWait;
}

}  // namespace nuthatch
