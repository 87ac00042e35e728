#include "crawler/status/census.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "crawler/db/page_state.h"
#include "crawler/db/schedule.h"
#include "crawler/status/outcome.h"
#include "crawler/url/url.h"
#include "segment/layout.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

void CountInCensus(std::string_view url, const CrawlDatum& datum, int64_t now, Census& census) {
  using Kind = Outcome::Kind;
  const Outcome outcome = Outcome::Of(datum);
  auto found = census.hosts.find(HostOf(url));
  if (found == census.hosts.end()) found = census.hosts.emplace(HostOf(url), Census::Host()).first;
  Census::Host& host = found->second;
  const bool is_held = datum.metadata.Has(kHeldKey);
  const bool is_imported = datum.metadata.Has(kImportedKey);
  host.Add({.urls = 1,
            .pages = is_held || (IsPage(datum) && !datum.metadata.Has(kFaultKey)) ? 1 : 0,
            .waiting = outcome.kind == Kind::kWaiting && !is_imported ? 1 : 0,
            .due = outcome.kind != Kind::kWaiting && !is_imported && datum.fetch_time <= now ? 1 : 0,
            .failing = outcome.kind == Kind::kFailing ? 1 : 0,
            .held = is_held ? 1 : 0});
  if (datum.metadata.Has(kSeedKey) && !datum.metadata.Has(kSitemapKey) && !datum.metadata.Has(kHopKey)) {
    host.Add({.seed = std::string(url),
              .seed_outcome = outcome.reason + (outcome.detail.empty() ? "" : ": ") + outcome.detail});
  }
  if (datum.metadata.Has(kSeedKey) && outcome.kind == Kind::kRedirect &&
      HostOf(outcome.detail) != found->first) {
    host.moved_to = HostOf(outcome.detail);
  }
  census.sitemaps += outcome.kind == Kind::kSitemap ? 1 : 0;
  census.redirects += outcome.kind == Kind::kRedirect ? 1 : 0;
  census.last_fetch = std::max(census.last_fetch, Schedule::LastAttempt(datum).value_or(0));
  if (outcome.kind == Kind::kFailing) census.failing.Add(outcome.reason, url);
  if (outcome.kind == Kind::kGone) census.gone.Add(outcome.reason, url);
  if (outcome.kind == Kind::kNoText) census.without_text.Add(outcome.reason, url);
}

}  // namespace

void Census::Host::Add(const Host& other) {
  urls += other.urls;
  pages += other.pages;
  waiting += other.waiting;
  due += other.due;
  failing += other.failing;
  held += other.held;
  if (moved_to.empty()) moved_to = other.moved_to;
  if (seed.empty()) std::tie(seed, seed_outcome) = std::tie(other.seed, other.seed_outcome);
}

bool Census::LeadsToPages(std::string_view host) const {
  constexpr int kMostMoves = 10;
  for (int moves = 0; moves < kMostMoves; ++moves) {
    const auto found = hosts.find(host);
    if (found == hosts.end()) return false;
    if (found->second.pages > 0) return true;
    host = found->second.moved_to;
  }
  return false;
}

Census Census::Take(const std::string& crawldb) {
  const auto files = OpenParts(CurrentTable(crawldb, "crawldb"), CrawlDatum::kJavaClass);
  std::vector<Census> parts(files.size());
  ParallelFor(files.size(), [&, now = NowMillis()](size_t i) {
    for (PartReader& part = *files[i]; part.Next();) {
      const auto datum = part.Read<CrawlDatum>();
      CountInCensus(part.Key(), datum, now, parts[i]);
    }
  });
  Census whole;
  for (const Census& part : parts) {
    for (const auto& [name, host] : part.hosts) {
      whole.hosts[name].Add(host);
      whole.all.Add(host);
    }
    whole.sitemaps += part.sitemaps;
    whole.redirects += part.redirects;
    whole.last_fetch = std::max(whole.last_fetch, part.last_fetch);
    whole.failing.Merge(part.failing);
    whole.gone.Merge(part.gone);
    whole.without_text.Merge(part.without_text);
  }
  return whole;
}

}  // namespace nuthatch
