#pragma once

#include <string>
#include <vector>

namespace nuthatch {

// A directory that one writer owns.
struct Store {
  // In the order of repair: each kind is rebuilt only from those before it.
  enum class Kind { kCrawlDb, kSegment, kLinkDb, kIndex, kHostDb, kWebGraph, kExportLedger };

  Kind kind;
  std::string path;
};

// The stores at or under `path`, in order of kind.
std::vector<Store> FindStores(const std::string& path);

// The segments in the crawl that `store` is part of that are fetched and parsed.
std::vector<std::string> SegmentsBeside(const Store& store);

}  // namespace nuthatch
