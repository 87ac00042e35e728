#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/config.h"
#include "base/directory.h"
#include "base/error.h"
#include "crawler/fetch/fetcher.h"
#include "crawler/url/url_rules.h"
#include "segment/records/parse.h"

namespace nuthatch {

// A URL that gave no page.
class ProbeError : public Error {
 public:
  using Error::Error;
};

struct ProbeOptions {
  bool normalize = false;  // By the rule files. A URL is always put in normal form.
  bool follow_redirects = false;
  std::string forced_type;
  WritableMap metadata;      // For the URL's datum.
  bool trusts_urls = false;  // Each counts as a seed, and so may be at a private address.
};

struct ProbedPage {
  std::string url;  // After any redirects.
  int64_t fetched;
  ParseData data;
  std::string text;
};

// Fetches and parses single pages as a crawl would, pace and robots.txt included, in a temporary segment.
// Links are listed whatever the filters say. Not thread-safe.
class PageProbe {
 public:
  PageProbe(Config config, ProbeOptions options);

  // Throws a ProbeError that says why there is no page.
  ProbedPage Fetch(std::string_view typed);

 private:
  ProbeOptions options_;
  Config config_;
  UrlRules rules_;
  ScratchDirectory home_{CreateTemporaryDirectory()};
  Fetcher fetcher_;
};

}  // namespace nuthatch
