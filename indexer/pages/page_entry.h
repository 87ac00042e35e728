#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "segment/records/record.h"

namespace nuthatch::indexer {

// A hash of a page's title and text. All zero for a page without text, which duplicates no other.
struct TextDigest {
  int64_t high = 0;
  int64_t low = 0;

  bool operator==(const TextDigest&) const = default;
};

// What the jobs know of one document of the index. Its key in their tables is the document's id.
struct PageEntry {
  static constexpr std::string_view kJavaClass = "nuthatch.indexer.PageEntry";

  // A published segment's label, or a new one's directory within the job's output.
  std::string segment;
  uint32_t doc = 0;
  int64_t fingerprint = 0;
  int64_t fetched = 0;
  TextDigest digest;
  float score = 0;
  bool crawl_duplicate = false;
  std::string signature;  // The crawldb's.

  static PageEntry Read(DataInput& in);
  void Write(DataOutput& out) const;
};

}  // namespace nuthatch::indexer
