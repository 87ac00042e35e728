#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "indexer/document.h"
#include "indexer/pages/page_entry.h"
#include "segment/records/parse.h"

namespace nuthatch {
class Config;
}

namespace nuthatch::indexer {

// One fetched and parsed version of a page.
struct ParsedPage {
  int64_t fetched = 0;
  ParseData data;
  std::string text;
  std::vector<Link> inlinks;
  std::string body;  // Only if it is to be stored.
};

struct PageOptions {
  explicit PageOptions(const Config& config);

  // In characters; -1 for no limit.
  int64_t max_title_length;
  int64_t max_content_length;
  bool base64 = false;
};

// A page's document, and the hashes that are also among its hidden values.
struct PageDocument {
  Document document;
  int64_t fingerprint;  // Leaves out the date, which changes with every fetch on many sites.
  TextDigest digest;
};

bool AsksNotToBeIndexed(const ParseData& data);

PageDocument DocumentOfPage(std::string_view id, std::string url, ParsedPage page,
                            const PageOptions& options);

// The fields that a page may have.
shard::Schema PageSchema();

}  // namespace nuthatch::indexer
