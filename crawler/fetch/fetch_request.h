#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nuthatch {

// A URL that a round has yet to ask for: a page, or a site's robots.txt.
struct FetchRequest {
  bool IsForRobots() const { return !robots_of.empty(); }

  // Whether it goes on from an earlier reply.
  bool IsUnderWay() const { return redirects > 0 || repeats > 0; }

  // The key of a page's records.
  const std::string& Key() const { return listed_as.empty() ? url : listed_as; }

  std::string url;        // In normal form.
  std::string listed_as;  // The fetch list's spelling, if that differs.
  std::string datum;      // A page's CrawlDatum, encoded to save memory.
  std::string robots_of;  // The origin whose rules the reply will be.
  uint8_t redirects = 0;  // That led here.
  uint8_t repeats = 0;    // How often it has been asked for in this round.
};

}  // namespace nuthatch
