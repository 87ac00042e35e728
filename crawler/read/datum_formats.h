#pragma once

#include <string>
#include <string_view>

#include "segment/records/crawl_datum.h"

// A crawldb's entry as a line of Nutch's CSV and JSON dumps.

namespace nuthatch {

inline constexpr std::string_view kDatumCsvHeader =
    "Url,Status code,Status name,Fetch Time,Modified Time,Retries since fetch,Retry interval seconds,"
    "Retry interval days,Score,Signature,Metadata\n";

std::string DatumCsvLine(std::string_view url, const CrawlDatum& datum);
std::string DatumJsonLine(std::string_view url, const CrawlDatum& datum);

}  // namespace nuthatch
