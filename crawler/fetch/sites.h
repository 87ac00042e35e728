#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/strings.h"
#include "crawler/fetch/fetch_options.h"
#include "crawler/fetch/setback.h"
#include "crawler/robots/robots_rules.h"

namespace nuthatch {

// What is known of each site, that is, each scheme, host and port: its robots.txt, and whether it is put off.
// Not thread-safe.
class Sites {
 public:
  // `options` must outlive this.
  explicit Sites(const FetchOptions& options) : options_(options) {}

  // Null if robots.txt has yet to be read, or was read over a day ago.
  const RobotsRules* RulesOf(std::string_view origin, int64_t now) const;

  // Why the site is to be left alone for now, or null.
  const Setback* PutOffBy(std::string_view origin, int64_t now) const;

  // Takes the last response in the search for a robots.txt, as RFC 9309 section 2.3.1 says to.
  void AddRobots(std::string_view origin, const HttpResponse& response, int64_t now);
  void AddUnreachableRobots(std::string_view origin, const Setback& cause, int64_t now);

  // Takes the response for a page, and returns how many in a row have shown the site to be down or
  // overloaded.
  int CountFailures(std::string_view origin, const HttpResponse& response, int64_t now);

  // Between rounds.
  void ForgetExpired(int64_t now);

 private:
  struct Site {
    RobotsRules rules;
    int64_t rules_expiry = 0;
    std::optional<Setback> put_off_by;
    int64_t put_off_until = 0;
    int failures = 0;
  };

  void PutOff(std::string_view origin, std::string_view why, const Setback& cause, int64_t now);

  const FetchOptions& options_;
  std::unordered_map<std::string, Site, StringHash, std::equal_to<>> sites_;
};

}  // namespace nuthatch
