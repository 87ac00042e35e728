#include "crawler/fetch/admission.h"

#include <fmt/core.h>

#include <algorithm>

#include "crawler/db/page_state.h"
#include "crawler/hostdb/host_limits.h"
#include "crawler/url/host.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

Setback RefusedFor(Setback::Code code, std::string_view reason) {
  return {code, std::string(reason), std::string(reason)};
}

// Fills in the route's addresses.
std::optional<Setback> ChooseAddresses(std::string_view host, const HostAddresses& found,
                                       const FetchOptions& options, SegmentScope& scope, Route& route) {
  const std::vector<IpAddress>& all = found.addresses;
  if (all.empty()) {
    // Behind a proxy there may be no DNS. Such hosts share one address's pace.
    if (options.http.proxy.IsUsedFor(host)) return std::nullopt;
    return Setback{Setback::Code::kException, "the host name was not found",
                   fmt::format("cannot find {}: {}", host, found.error)};
  }
  scope.SettleSeedHost(host, std::all_of(all.begin(), all.end(), std::mem_fn(&IpAddress::IsPrivate)));
  std::string_view refusal = "at an address in http.filter.ipaddress.exclude";
  for (const IpAddress& address : all) {
    if (options.excluded_addresses.Contains(address)) continue;
    refusal = kPrivateAddressReason;
    if (!address.IsPrivate() || options.included_addresses.Contains(address) ||
        scope.Get().MayBePrivate(host)) {
      route.addresses.push_back(address);
    }
  }
  // A proxy might pick any of them.
  if (route.addresses.size() < (options.http.proxy.IsUsedFor(host) ? all.size() : 1)) {
    return RefusedFor(Setback::Code::kBlocked, refusal);
  }
  route.paced_address = *std::min_element(route.addresses.begin(), route.addresses.end());
  return std::nullopt;
}

std::string QueueOf(std::string_view host, const IpAddress& address, PaceOptions::QueueMode mode) {
  if (mode == PaceOptions::QueueMode::kByIp) return address.ToString();
  return std::string(mode == PaceOptions::QueueMode::kByDomain ? RegisteredDomainOf(host) : host);
}

std::optional<Setback> ApplyRobots(const RobotsRules& rules, std::string_view url, std::string_view queue,
                                   FetchSession& session, int64_t now) {
  const int64_t delay =
      std::chrono::microseconds(rules.crawl_delay().value_or(std::chrono::seconds(0))).count();
  const bool too_long = delay > session.schedule.LongestWait(queue);
  if (!too_long) session.schedule.RequireCrawlDelay(queue, delay, now);
  if (std::string objection = rules.Objection(PathAndQueryOf(url)); !objection.empty()) {
    return Setback{Setback::Code::kRobotsDenied, "forbidden by robots.txt", std::move(objection)};
  }
  if (!too_long) return std::nullopt;
  return RefusedFor(Setback::Code::kWouldBlock,
                    fmt::format("put off, as its Crawl-delay of {:g} s is over fetcher.max.crawl.delay",
                                static_cast<double>(delay) / kMicrosPerSecond));
}

}  // namespace

Admission Admit(const FetchRequest& request, FetchSession& session, SegmentScope& scope, int64_t now) {
  const FetchOptions& options = session.options;
  const std::string_view host = HostOf(request.url);
  const HostAddresses* found = session.resolver.Find(host, now);
  if (found == nullptr) return NeedsAddress();
  Route route;
  if (auto setback = ChooseAddresses(host, *found, options, scope, route)) return std::move(*setback);
  const HostSettings::Limits* own = options.pace.hosts.LimitsOf(host);
  const bool has_own_pace = own != nullptr && (own->delay_seconds || own->connections);
  route.queue =
      has_own_pace ? std::string(host) : QueueOf(host, route.paced_address, options.pace.queue_mode);

  constexpr int64_t kRoundingSlack = 2000;  // A rest from an earlier process is in whole milliseconds.
  if (session.schedule.RestLeft(route.queue, now) >
      session.schedule.LongestWait(route.queue) + kRoundingSlack) {
    return RefusedFor(Setback::Code::kWouldBlock,
                      "put off, as its Retry-After is over fetcher.max.crawl.delay");
  }
  const std::string_view origin = OriginOf(request.url);
  if (const Setback* setback = session.sites.PutOffBy(origin, now)) return *setback;

  if (Mentions(request.datum, kVariableFetchDelayKey)) {
    const int64_t millis =
        ValueOr<int64_t>(Decode<CrawlDatum>(request.datum).metadata, kVariableFetchDelayKey, 0);
    session.schedule.SetDelay(route.queue, std::clamp<int64_t>(millis * 1000, 0, options.pace.longest_wait));
  }
  const std::vector<std::string>& exempt = options.hosts_without_robots;
  if (request.IsForRobots() || std::ranges::contains(exempt, host)) return route;
  const RobotsRules* rules = session.sites.RulesOf(origin, now);
  if (rules == nullptr) return NeedsRobots();
  if (auto setback = ApplyRobots(*rules, request.url, route.queue, session, now)) return std::move(*setback);
  return route;
}

}  // namespace nuthatch
