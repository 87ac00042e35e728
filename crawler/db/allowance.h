#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/strings.h"
#include "crawler/db/page_state.h"
#include "crawler/hosts/host_settings.h"
#include "crawler/url/scope.h"

namespace nuthatch {

// On a fetch list's entry for which no page was set aside under the limits, so that it may not add one.
inline constexpr std::string_view kNoPlaceKey = "_no_place_";  // std::string, empty

// Whether robots.txt or the user named this very sitemap, which then never counts as a page.
inline bool IsNamedSitemap(const CrawlDatum& sitemap) {
  return DepthOf(sitemap) == 1 && !sitemap.metadata.Has(kHopKey);
}

// How many more pages a crawl may have, in all and on each host.
class Allowance {
 public:
  Allowance(const Scope::Limits& limits, HostSettings hosts) : limits_(limits), hosts_(std::move(hosts)) {}

  bool IsLimited() const { return limits_.pages >= 0 || LimitsHosts(); }
  bool LimitsHosts() const;

  // Whether a crawldb's datum uses up a page. Imported ones do not. A page that may yet be held back keeps
  // its place, and so does a seed.
  static bool Counts(const CrawlDatum& datum) {
    const WritableMap& marks = datum.metadata;
    const bool is_lost_seed = marks.Has(kSeedKey) && datum.status == CrawlStatus::kDbGone &&
                              marks.Has(kTextKey) && !marks.Has(kSitemapKey);
    return (IsPage(datum) || marks.Has(kDoubtKey) || is_lost_seed) && !marks.Has(kImportedKey);
  }

  // Whether fetching a crawldb's URL may add a page. What was taken for a sitemap may prove to be one.
  static bool NeedsPlace(const CrawlDatum& datum) {
    return datum.metadata.Has(kSitemapKey) ? datum.signature.empty() && !IsNamedSitemap(datum)
                                           : !Counts(datum);
  }

  // Counts pages that the crawl has.
  void Count(std::string_view host, int64_t pages);

  // The flag or setting that forbids the host another page, or empty.
  std::string_view LimitReached(std::string_view host) const;

 private:
  Scope::Limits limits_;
  HostSettings hosts_;
  std::unordered_map<std::string, int64_t, StringHash, std::equal_to<>> pages_;
  int64_t total_ = 0;
};

}  // namespace nuthatch
