#include "crawler/fetch/fetch_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "base/config.h"
#include "base/strings.h"
#include "base/version.h"
#include "crawler/fetch/body_decoder.h"
#include "crawler/robots/agent_names.h"
#include "crawler/url/host.h"
#include "crawler/url/wildcard.h"

namespace nuthatch {
namespace {

constexpr double kLongestSetting = 1e8;
constexpr int64_t kNoTimeLimit = INT64_MAX / 4;
constexpr int64_t kMaxContentBytes = 512 << 20;

// A time whose property is in `unit`s of a second.
int64_t TimeSetting(const Config& config, std::string_view name, double fallback, double unit = 1) {
  return static_cast<int64_t>(config.Double(name, fallback, 0, kLongestSetting) * unit * kMicrosPerSecond);
}

// The same where -1 means no limit.
int64_t LimitSetting(const Config& config, std::string_view name, double fallback, double unit = 1) {
  const double value = config.Double(name, fallback, -1, kLongestSetting);
  return value < 0 ? kNoTimeLimit : static_cast<int64_t>(value * unit * kMicrosPerSecond);
}

// The same where 0 does too.
int64_t DeadlineSetting(const Config& config, std::string_view name, double fallback, double unit = 1) {
  const int64_t time = LimitSetting(config, name, fallback, unit);
  return time == 0 ? kNoTimeLimit : time;
}

// A value in nutch-site.xml may run over several lines; a header may not.
std::string HeaderSetting(const Config& config, std::string_view name, std::string_view fallback = {}) {
  std::string value = config.String(name, fallback);
  std::replace_if(value.begin(), value.end(), [](char c) { return (c & 0xE0) == 0 || c == 0x7F; }, ' ');
  return std::string(Trim(value));
}

std::string UserAgentOf(const Config& config) {
  std::string agent = HeaderSetting(config, "http.agent.name", "Nuthatch");
  const std::string version = fmt::format("{}{}", agent == "Nuthatch" ? "" : "Nuthatch-", Version());
  if (!agent.contains('/')) agent += '/' + HeaderSetting(config, "http.agent.version", version);
  std::vector<std::string> details;
  for (const char* name : {"http.agent.description", "http.agent.url", "http.agent.email"}) {
    if (config.Has(name)) details.push_back(HeaderSetting(config, name));
  }
  return details.empty() ? agent : fmt::format("{} ({})", agent, Join(details, "; "));
}

AddressRanges RangesSetting(const Config& config, std::string_view name) {
  std::optional<AddressRanges> ranges = AddressRanges::Parse(config.String(name));
  if (!ranges) config.Reject(name, "a list of addresses or CIDR blocks, such as 10.0.0.0/8,192.168.1.7");
  return std::move(*ranges);
}

std::vector<std::string> HostsSetting(const Config& config, std::string_view name) {
  const std::string list = config.String(name);
  std::vector<std::string> hosts;
  for (const std::string_view host : Split(list, ',')) {
    if (!AppendHost(host, hosts.emplace_back())) config.Reject(name, "a list of hosts, separated by commas");
  }
  return hosts;
}

}  // namespace

ProxyOptions::ProxyOptions(const Config& config)
    : user(config.String("http.proxy.username")), password(config.String("http.proxy.password")) {
  constexpr std::string_view kSchemes[] = {"http", "https", "socks5h"};
  const std::string_view scheme = kSchemes[config.Choice("http.proxy.type", {"HTTP", "HTTPS", "SOCKS"}, 0)];
  if (const std::string host = config.String("http.proxy.host"); !host.empty()) {
    const std::string prefix = host.contains("://") ? "" : fmt::format("{}://", scheme);
    url = fmt::format("{}{}:{}", prefix, host, config.Int("http.proxy.port", 8080, 1, 65535));
  }
  const std::string list = ToLowerAscii(config.String("http.proxy.exception.list"));
  for (const std::string_view host : Split(list, ',')) exceptions.emplace_back(host);
}

bool ProxyOptions::IsUsedFor(std::string_view host) const {
  return !url.empty() &&
         std::none_of(exceptions.begin(), exceptions.end(), [host](const std::string& pattern) {
           return MatchesWildcards(pattern, host, WildcardExtent::kWholeText);
         });
}

HttpOptions::HttpOptions(const Config& config)
    : headers{"User-Agent: " + UserAgentOf(config),
              "Accept: " + HeaderSetting(config, "http.accept",
                                         "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"),
              std::string(BodyDecoder::kOffer)},
      proxy(config),
      certificates(config),
      check_certificates(config.Bool("http.tls.certificates.check", true)),
      http2(config.Bool("http.useHttp2", true)),
      longest_silence(DeadlineSetting(config, "http.timeout", 10'000, 1e-3)),
      deadline(DeadlineSetting(config, "http.time.limit", 120)),
      max_transfers(config.Int("fetcher.threads.fetch", 1024, 1, 1 << 20)) {
  if (config.Has("http.accept.language")) {
    headers.push_back("Accept-Language: " + HeaderSetting(config, "http.accept.language"));
  }
}

PaceOptions::PaceOptions(const Config& config)
    : hosts(config),
      queue_mode(
          static_cast<QueueMode>(config.Choice("fetcher.queue.mode", {"byHost", "byDomain", "byIP"}, 0))),
      connections(config.Int("fetcher.threads.per.queue", 1, 1, 1 << 20)),
      delay(TimeSetting(config, "fetcher.server.delay", 1)) {
  if (connections > 1 && config.Has("fetcher.server.min.delay")) {
    delay = TimeSetting(config, "fetcher.server.min.delay", 0);
  }
  constexpr double kJitterMargin = 1.04;  // Requests do not all take the same time to arrive.
  const double rate = config.Double(kAddressRateProperty, kUsualAddressRate, 0.001, 1e6);
  address_gap = delay == 0 ? 0 : static_cast<int64_t>(kJitterMargin * kMicrosPerSecond / rate);
  longest_wait = std::max(delay, LimitSetting(config, "fetcher.max.crawl.delay", 60));
}

FetchOptions::FetchOptions(const Config& config)
    : http(config),
      pace(config),
      types(config),
      included_addresses(RangesSetting(config, "http.filter.ipaddress.include")),
      excluded_addresses(RangesSetting(config, "http.filter.ipaddress.exclude")),
      agents(AgentNames(config)),
      hosts_without_robots(HostsSetting(config, "http.robot.rules.allowlist")),
      inherited_tags(config.String("urlmeta.tags")),
      forbidden_robots_allows(config.Bool("http.robots.403.allow", true)),
      finds_sitemaps(config.Bool("sitemap.discover", true)),
      put_off_time(std::max(kMicrosPerSecond,
                            TimeSetting(config, "http.robots.503.defer.visits.delay", 300'000, 1e-3))),
      max_failures(config.Int("fetcher.max.exceptions.per.queue", 5, -1, INT_MAX)),
      content_limit(std::min<size_t>(config.Int("http.content.limit", 64 << 20, -1), kMaxContentBytes)),
      max_redirects(config.Int("http.redirect.max", 10, -1, 100)),
      skip_long_redirects(config.Bool("http.redirect.max.exceeded.skip", true)),
      time_limit(LimitSetting(config, "fetcher.timelimit.mins", -1, 60)),
      parse(config.Bool("fetcher.parse", false)),
      store_content(config.Bool("fetcher.store.content", true)),
      store_unparsed(config.Bool("fetcher.store.unparsed", false)) {
  if (max_failures <= 0) max_failures = INT_MAX;
}

}  // namespace nuthatch
