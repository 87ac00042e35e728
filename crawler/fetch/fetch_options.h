#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "crawler/fetch/ip_address.h"
#include "crawler/fetch/trust.h"
#include "crawler/hosts/host_settings.h"
#include "crawler/parse/media_type.h"

// The fetcher's properties; docs/crawling.md lists them. Every time in this folder is in microseconds, and
// every moment is by SteadyMicros. Each constructor throws for a bad value.

namespace nuthatch {

class Config;

inline constexpr int64_t kMicrosPerSecond = 1'000'000;

inline constexpr std::string_view kAddressRateProperty = "fetcher.address.max.rate";
inline constexpr double kUsualAddressRate = 8;

struct ProxyOptions {
  explicit ProxyOptions(const Config& config);

  bool IsUsedFor(std::string_view host) const;

  std::string url;  // Empty for none.
  std::string user;
  std::string password;
  std::vector<std::string> exceptions;  // Hosts, in which `*` stands for anything.
};

struct HttpOptions {
  explicit HttpOptions(const Config& config);

  std::vector<std::string> headers;  // "Name: value", the user agent among them.
  ProxyOptions proxy;
  TrustedCertificates certificates;
  bool check_certificates;
  bool http2;
  int64_t longest_silence;
  int64_t deadline;
  size_t max_transfers;
};

struct PaceOptions {
  enum class QueueMode { kByHost, kByDomain, kByIp };

  explicit PaceOptions(const Config& config);

  HostSettings hosts;
  QueueMode queue_mode;
  int connections;       // To one host.
  int64_t delay;         // From a reply's end to that host's next request.
  int64_t address_gap;   // Between the starts of requests to one address.
  int64_t longest_wait;  // A host that asks for a longer rest is put off.
};

struct FetchOptions {
  explicit FetchOptions(const Config& config);

  HttpOptions http;
  PaceOptions pace;
  WantedTypes types;

  AddressRanges included_addresses;
  AddressRanges excluded_addresses;
  std::vector<std::string> agents;
  std::vector<std::string> hosts_without_robots;
  std::string inherited_tags;  // Separated by commas.
  bool forbidden_robots_allows;
  bool finds_sitemaps;
  int64_t put_off_time;
  int max_failures;  // In a row, on one site.

  size_t content_limit;
  int max_redirects;
  bool skip_long_redirects;
  int64_t time_limit;
  bool parse;
  bool store_content;
  bool store_unparsed;
};

}  // namespace nuthatch
