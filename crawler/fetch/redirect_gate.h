#pragma once

#include <optional>
#include <string_view>

#include "crawler/db/allowance.h"
#include "crawler/fetch/fetch_request.h"
#include "crawler/fetch/fetch_session.h"
#include "crawler/fetch/fetcher.h"
#include "segment/table.h"

namespace nuthatch {

// Decides which redirects are followed in the round that meets them. Not thread-safe.
class RedirectGate {
 public:
  enum class Passage {
    kFollow,
    kFollowWithoutPlace,  // The target has its own place under the page limits: see kNoPlaceKey.
    kNextRound,           // Its host is another task's, or only `generate` can tell whether it has room.
  };

  // `options` must outlive this.
  RedirectGate(const FetchSession& session, const Scope& scope, const RoundOptions& options);

  bool LimitsPages() const { return allowance_.IsLimited(); }

  // Whether the host of `target` may be asked by whoever asks that of `source`.
  bool SharesTask(std::string_view source, std::string_view target) const;

  Passage Judge(const FetchRequest& source, std::string_view target);

  // Whether the URL is already fetched and not yet due.
  bool IsFresh(std::string_view url);

 private:
  std::optional<CrawlDatum> Known(std::string_view url);

  const RoundOptions& options_;
  Allowance allowance_;
  std::optional<Selector> selector_;
  std::optional<TableLookup> crawldb_;
};

}  // namespace nuthatch
