#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "segment/records/record.h"
#include "segment/records/writable_map.h"

namespace nuthatch {

enum class CrawlStatus : uint8_t {
  // In the crawldb and in fetch lists.
  kDbUnfetched = 1,
  kDbFetched = 2,
  kDbGone = 3,
  kDbRedirTemp = 4,
  kDbRedirPerm = 5,
  kDbNotModified = 6,
  kDbDuplicate = 7,
  kDbOrphan = 8,
  // In crawl_fetch.
  kFetchSuccess = 33,
  kFetchRetry = 34,
  kFetchRedirTemp = 35,
  kFetchRedirPerm = 36,
  kFetchGone = 37,
  kFetchNotModified = 38,
  // In crawl_parse. A redirect's target is also kLinked in crawl_fetch.
  kSignature = 65,
  kInjected = 66,
  kLinked = 67,
  kParseMeta = 68,
};

constexpr bool IsDbStatus(CrawlStatus status) { return static_cast<uint8_t>(status) < 32; }
constexpr bool IsFetchStatus(CrawlStatus status) {
  return !IsDbStatus(status) && static_cast<uint8_t>(status) < 64;
}
constexpr bool IsGoneOrMoved(CrawlStatus status) {
  return status == CrawlStatus::kFetchGone || status == CrawlStatus::kFetchRedirPerm ||
         status == CrawlStatus::kFetchRedirTemp;
}

// Nutch's names, such as "db_fetched".
std::string_view StatusName(CrawlStatus status);
std::optional<CrawlStatus> StatusNamed(std::string_view name);

// Keys in a datum's metadata, with their types.
inline constexpr std::string_view kGenerateTimeKey = "_ngt_";                // int64_t
inline constexpr std::string_view kProtocolStatusKey = "_pst_";              // ProtocolStatus
inline constexpr std::string_view kProtocolCodeKey = "nutch.protocol.code";  // std::string
inline constexpr std::string_view kResponseTimeKey = "_rs_";                 // int32_t, milliseconds
inline constexpr std::string_view kRepresentativeUrlKey = "_repr_";          // std::string
inline constexpr std::string_view kFixedIntervalKey = "fixedInterval";       // float, seconds
inline constexpr std::string_view kSeedKey = "_seed_";                       // std::string, empty; ours
// When the page was last fetched with a noindex, which no older copy of it may undo.
inline constexpr std::string_view kNoIndexKey = "_noindex_";  // int64_t; ours
// On a link from a page whose links have been counted before: it finds new URLs, but adds to no old score.
inline constexpr std::string_view kRepeatedLinkKey = "_again_";  // std::string, empty; ours
// On a URL that only an import has brought, as a capture or as a link from one. It is not fetched unasked.
inline constexpr std::string_view kImportedKey = "_imported_";  // std::string, empty; ours
// Fetches from this time on are held back as suspect: the version before them stands.
inline constexpr std::string_view kHeldKey = "_held_";  // int64_t; ours
// On a sitemap or a feed, which gives links and is no page. Its parse metadata has the key too.
inline constexpr std::string_view kSitemapKey = "_sitemap_";  // std::string, empty; ours

// What is known of one URL.
struct CrawlDatum {
  static constexpr std::string_view kJavaClass = "org.apache.nutch.crawl.CrawlDatum";
  static constexpr uint8_t kVersion = 7;

  CrawlStatus status = CrawlStatus::kDbUnfetched;
  int64_t fetch_time = 0;  // Milliseconds: when it is next due, or in a segment, when it was fetched.
  uint8_t retries = 0;
  int32_t fetch_interval = 0;  // Seconds.
  float score = 0;
  int64_t modified_time = 0;
  std::string signature;  // At most 127 bytes; empty for none.
  WritableMap metadata;

  static CrawlDatum Read(DataInput& in);
  void Write(DataOutput& out) const;
  bool operator==(const CrawlDatum&) const = default;

  // Only the fields before the signature, which allocates nothing: for scans that pass most records over.
  static CrawlDatum Peek(std::string_view bytes);
  // The reverse: overwrites those fields in the bytes of a datum of the current version.
  void Poke(char* bytes) const;
};

}  // namespace nuthatch
