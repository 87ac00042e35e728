#pragma once

#include <optional>
#include <string>

#include "crawler/import/capture.h"
#include "crawler/parse/parse_output.h"
#include "crawler/url/url_rules.h"
#include "segment/page_records.h"

namespace nuthatch {

struct CaptureRecords {
  PageRecords fetches;             // The fetch datum, and then that of a redirect's target.
  std::optional<Content> content;  // None for a 304.
  bool is_page = false;            // Whether the content is to be parsed.
};

// Gives a capture the records that the fetcher would have made for the same reply. Thread-safe.
class CaptureEncoder {
 public:
  explicit CaptureEncoder(const Config& config);

  // The URL under which a capture of `url` is kept. Throws a CaptureError if there is none.
  std::string KeyOf(std::string url) const;

  // The same for a capture, which must also have a status, a time and a size that can be stored.
  std::string CheckedKeyOf(const Capture& capture) const;

  size_t MaxBodyBytes() const { return max_body_bytes_; }

  // Whether it redirects to a URL that has the same key, as to gain or lose a session id.
  bool RedirectsToItself(const std::string& key, const Capture& capture) const;

  // A 401 or 403 counts as gone only if `is_denied_twice`. Precondition: the capture has a time.
  CaptureRecords Encode(const std::string& key, Capture capture, bool is_denied_twice) const;

 private:
  CrawlDatum NewDatum(CrawlStatus status, int64_t time) const;

  UrlRules rules_;
  int32_t fetch_interval_;
  size_t max_body_bytes_;
};

}  // namespace nuthatch
