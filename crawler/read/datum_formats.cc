#include "crawler/read/datum_formats.h"

#include <fmt/core.h>

#include <cmath>

#include "base/clock.h"
#include "base/quoting.h"
#include "base/strings.h"
#include "segment/records/describe.h"

namespace nuthatch {
namespace {

std::string SignatureText(const CrawlDatum& datum) {
  return datum.signature.empty() ? "null" : ToHex(datum.signature);
}

std::string JsonOf(const Writable& value) {
  const auto* real = std::get_if<float>(&value);
  const bool is_number = std::holds_alternative<int32_t>(value) || std::holds_alternative<int64_t>(value) ||
                         (real != nullptr && std::isfinite(*real));
  return is_number ? DescribeValue(value) : JsonString(DescribeValue(value));
}

}  // namespace

std::string DatumCsvLine(std::string_view url, const CrawlDatum& datum) {
  std::string metadata;
  for (const auto& [key, value] : datum.metadata.Entries()) {
    metadata += fmt::format("{}:{}|||", key, DescribeValue(value));
  }
  const int64_t days = datum.fetch_interval / kSecondsPerDay;
  return fmt::format("{},{},\"{}\",{},{},{},{},{},{},\"{}\",{}\n", CsvCell(url),
                     static_cast<int>(datum.status), StatusName(datum.status), JavaDate(datum.fetch_time),
                     JavaDate(datum.modified_time), datum.retries,
                     JavaFloat(static_cast<float>(datum.fetch_interval)), JavaFloat(static_cast<float>(days)),
                     JavaFloat(datum.score), SignatureText(datum), CsvCell(metadata));
}

std::string DatumJsonLine(std::string_view url, const CrawlDatum& datum) {
  std::string metadata;
  for (const auto& [key, value] : datum.metadata.Entries()) {
    metadata += fmt::format("{}{}: {}", metadata.empty() ? "" : ",", JsonString(key), JsonOf(value));
  }
  return fmt::format(
      R"({{"url": {},"statusCode": {},"statusName": "{}","fetchTime": "{}","modifiedTime": "{}",)"
      R"("retriesSinceFetch": {},"retryIntervalSeconds": {},"retryIntervalDays": {},"score": {},)"
      R"("signature": "{}","metadata": {{{}}}}})"
      "\n",
      JsonString(url), static_cast<int>(datum.status), StatusName(datum.status), JavaDate(datum.fetch_time),
      JavaDate(datum.modified_time), datum.retries, datum.fetch_interval,
      datum.fetch_interval / kSecondsPerDay, JsonOf(datum.score), SignatureText(datum), metadata);
}

}  // namespace nuthatch
