#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "crawler/db/url_check.h"

namespace nuthatch {

// Knows which version of each page a linkdb is to have its links from: the one fetched last. Takes 28 bytes
// for each page in the segments. Thread-safe.
//
// The file in which a linkdb keeps this is a 4-byte version, 1, and then for each page the XXH3 hash of its
// URL and its fetch time, as big-endian 8-byte numbers, in order of hash.
class LinkSources {
 public:
  // `known` is that file, which need not exist, and `next_known` becomes the next one. `versions` becomes
  // the file for the constructor. The segments must be parsed.
  static void Collect(const std::string& known, const std::vector<std::string>& segments, UrlCheck check,
                      const std::string& versions, const std::string& next_known);

  // Reads all of that file, if it exists, and throws a CorruptError at its first damage.
  static void Verify(const std::string& known);

  explicit LinkSources(const std::string& versions);

  // Whether a later version of the page is in the linkdb, or in another segment than segments[segment].
  bool IsOutdated(std::string_view url, size_t segment) const;

  // Whether the segments have a version of the page that takes the place of the linkdb's.
  bool IsReplaced(std::string_view url) const;

 private:
  struct Version {
    uint64_t hash;
    int64_t fetched;
    size_t segment;  // kInLinkDb if the linkdb has a later version.
  };
  static constexpr size_t kInLinkDb = SIZE_MAX;

  static void AddSegment(const std::string& path, size_t segment, UrlCheck& check,
                         std::vector<Version>& versions);
  static void MergeWithKnown(std::string_view known, std::vector<Version>& versions,
                             const std::string& next_known);
  const Version* Find(std::string_view url) const;

  MappedFile file_;
  std::span<const Version> versions_;  // In order of hash.
  std::vector<size_t> bucket_starts_;  // Places in versions_, by a hash's first bits.
  size_t bucket_shift_ = 0;
};

}  // namespace nuthatch
