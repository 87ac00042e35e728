#pragma once

#include <optional>
#include <string>
#include <vector>

#include "segment/records/links.h"

// Looks one page up in a crawl's directory.

namespace nuthatch::deploy {

struct CachedPage {
  std::string body;
  bool is_html = false;
  std::string charset;
  int64_t fetched = 0;
};

// The newest copy that was parsed. Empty if there is none, or if it asks not to be archived or indexed.
std::optional<CachedPage> FindCachedPage(const std::string& crawl, const std::string& url);

std::vector<Link> FindInlinks(const std::string& crawl, const std::string& url);

}  // namespace nuthatch::deploy
