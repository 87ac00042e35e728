#pragma once

#include <string>
#include <variant>
#include <vector>

#include "crawler/fetch/fetch_session.h"
#include "crawler/parse/segment_scope.h"

namespace nuthatch {

struct Route {
  std::string queue;                 // Its host in the schedule.
  IpAddress paced_address;           // One that does not depend on the order of a DNS answer.
  std::vector<IpAddress> addresses;  // Those that may be connected to.
};
struct NeedsAddress {};
struct NeedsRobots {};

using Admission = std::variant<Route, Setback, NeedsAddress, NeedsRobots>;

// Judges a request by its host's addresses, its site's state and robots.txt. On the way it starts a look-up
// if one is needed, settles whether a seed is private, and tells the schedule of a Crawl-delay.
Admission Admit(const FetchRequest& request, FetchSession& session, SegmentScope& scope, int64_t now);

// The reason of the Setback for a host with only private addresses.
inline constexpr std::string_view kPrivateAddressReason = "at a private address";

}  // namespace nuthatch
