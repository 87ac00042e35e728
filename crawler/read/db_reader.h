#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "segment/records/crawl_datum.h"

// What `readdb` and `readlinkdb` write. A dump is a new directory with one part, in order of URL.

namespace nuthatch {

struct CrawlDbDumpOptions {
  enum class Format { kNormal, kCsv, kJson, kCrawlDb };

  Format format = Format::kNormal;
  std::optional<std::string> regex;  // For the whole URL.
  int64_t min_retries = 0;
  std::optional<CrawlStatus> status;
  std::optional<std::string> expression;
  double sample = 1;
};

void DumpCrawlDb(const std::string& crawldb, const std::string& out, const CrawlDbDumpOptions& options);

// The `count` best URLs that score at least `min_score`, best first.
void DumpTopUrls(const std::string& crawldb, const std::string& out, int64_t count, double min_score);

void DumpLinkDb(const std::string& linkdb, const std::string& out, const std::optional<std::string>& regex);

// Gives the text that describes a URL. Not thread-safe.
using UrlDescriber = std::function<std::string(std::string_view url)>;

UrlDescriber OpenDatumDescriber(const std::string& crawldb);
UrlDescriber OpenInlinkDescriber(const std::string& linkdb);

}  // namespace nuthatch
