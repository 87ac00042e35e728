#pragma once

#include <cstdint>
#include <string_view>

#include "segment/records/crawl_datum.h"

// What a datum's metadata records of a page, beyond what Nutch's does.

namespace nuthatch {

// 1 for a seed, and one more for each link. Nutch's scoring-depth plugin has the same key.
inline constexpr std::string_view kDepthKey = "_depth_";  // int32_t

// On a URL that only redirects have led to.
inline constexpr std::string_view kHopKey = "_hop_";  // std::string, empty

// On a redirect's target that was left to the next round: how many hops led there, so that an endless chain
// still ends.
inline constexpr std::string_view kHopCountKey = "_hops_";  // int32_t

// How many sitemap indexes lie above this sitemap.
inline constexpr std::string_view kNestingKey = "_nesting_";  // int32_t

// The validators of the stored body, and where and under which rules it was stored.
inline constexpr std::string_view kETagKey = "_etag_";                   // std::string
inline constexpr std::string_view kLastModifiedKey = "_last_modified_";  // std::string
inline constexpr std::string_view kStoredKey = "_stored_";               // std::string: "SEGMENT RULES"

inline constexpr std::string_view kTextKey = "_text_";        // int64_t: a TextMark
inline constexpr std::string_view kFaultKey = "_fault_";      // std::string: why the stored body gave no text
inline constexpr std::string_view kPartialKey = "_partial_";  // std::string: why it gave only some
inline constexpr std::string_view kFailingKey = "_failing_";  // int64_t: the first of the failures in a row

// When the page changed or went, and its TextMark before that, until the loss guard has judged it.
inline constexpr std::string_view kDoubtKey = "_doubt_";  // int64_t
inline constexpr std::string_view kWasKey = "_was_";      // int64_t

// A sitemap's `lastmod`, and the mark that it calls for a fetch.
inline constexpr std::string_view kListedTimeKey = "_lastmod_";  // int64_t
inline constexpr std::string_view kStaleKey = "_stale_";         // std::string, empty

// Among a page's headers, before the name of metadata that its links inherit (`urlmeta.tags`).
inline constexpr std::string_view kInheritedPrefix = "_urlmeta_";

// Among a page's headers, the value of kSitemapKey if robots.txt, an index or the user named this very URL.
inline constexpr std::string_view kNamedSitemap = "named";

inline constexpr std::string_view kNoIndexFault = "noindex";

// A hash of a page's text above its length.
int64_t TextMark(std::string_view text);
inline uint32_t TextLengthOf(int64_t mark) { return static_cast<uint32_t>(mark); }

int32_t DepthOf(const CrawlDatum& datum);

// Whether a crawldb's datum stands for a page that the crawl has: one that was fetched and has not gone.
bool IsPage(const CrawlDatum& datum);

// So that the next fetch brings the body, and its links, again.
void EraseValidators(WritableMap& metadata);

// Leaves what a page hands on to its fetch datum and to where it redirects, such as seed metadata.
void ErasePageState(WritableMap& metadata);

// Whether an encoded datum may have `key`: a test that spares decoding the many that have not.
inline bool Mentions(std::string_view bytes, std::string_view key) { return bytes.contains(key); }

template <typename T>
T ValueOr(const WritableMap& metadata, std::string_view key, const T& fallback) {
  const T* value = metadata.Find<T>(key);
  return value != nullptr ? *value : fallback;
}

}  // namespace nuthatch
