#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "crawler/fetch/fetch_report.h"

namespace nuthatch {

class Config;
struct FetchSession;

// Fetches segments, politely. Keep one for a whole crawl: connections, addresses, robots.txt rules, each
// host's rest and the parser workers all carry over from round to round. Not thread-safe, and of no more use
// once it has thrown.
class Fetcher {
 public:
  // Says whether a URL is already fetched and not yet due, so that a redirect to it need not be followed.
  using IsFresh = std::function<bool(std::string_view url)>;

  // Throws for a bad property.
  explicit Fetcher(const Config& config);
  ~Fetcher();

  // Fetches the segment's fetch list and commits crawl_fetch and content, and with `fetcher.parse` the parsed
  // tables too. Every listed URL gets a datum unless `fetcher.timelimit.mins` runs out. Rewrites
  // SEGMENT/scope if the scope has changed. Each page is journaled as it arrives, so the process may be
  // killed or interrupted at any time, and the same call then fetches only the rest.
  FetchReport FetchSegment(const std::string& segment, const IsFresh& is_fresh = nullptr);

 private:
  std::unique_ptr<FetchSession> session_;
};

}  // namespace nuthatch
