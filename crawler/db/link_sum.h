#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "segment/records/crawl_datum.h"

// Links are by far the commonest records of an update, so they pass through it in a short form: a score rank
// (4 bytes), marks (1), a depth (2), and the metadata if there is more to it than that.

namespace nuthatch {

class LinkPacker {
 public:
  // `datum` is Peek of `bytes`.
  void Append(const CrawlDatum& datum, std::string_view bytes, std::string& out);

 private:
  // One page's links have the same metadata, and come together.
  std::string last_metadata_;
  std::string last_packed_;
};

// What the links to one URL add up to.
class LinkSum {
 public:
  // Only the first `max_links` give their scores.
  void Add(std::string_view packed, int64_t max_links);

  bool Empty() const { return count_ == 0; }

  // Less that of links whose pages gave their share on an earlier fetch, unless the URL is new.
  float Score(bool is_new) const { return is_new ? all_ : new_ones_; }

  // The best link's metadata, for a URL that is new.
  WritableMap NewMetadata() const;

  // Whether Mark can change the datum with these bytes.
  bool MayMark(std::string_view bytes) const;

  // Takes the links' depth, marks and `lastmod` into the datum of their URL.
  // If `depth_matters`, a page that turns out to lie less deep is fetched again, for its links do too.
  void Mark(CrawlDatum& datum, bool was_just_fetched, bool depth_matters) const;

 private:
  int64_t count_ = 0;
  float all_ = 0;
  float new_ones_ = 0;
  uint8_t marks_ = 0;  // Those that any link has.
  uint16_t depth_ = UINT16_MAX;
  int64_t listed_time_ = 0;
  int32_t hops_ = 0;  // Of a redirect that was left to the next round.
  WritableMap metadata_;
};

}  // namespace nuthatch
