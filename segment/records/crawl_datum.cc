#include "segment/records/crawl_datum.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/error.h"
#include "base/strings.h"

namespace nuthatch {
namespace {

using enum CrawlStatus;

constexpr std::array<std::pair<CrawlStatus, std::string_view>, 18> kStatusNames = {{
    {kDbUnfetched, "db_unfetched"},
    {kDbFetched, "db_fetched"},
    {kDbGone, "db_gone"},
    {kDbRedirTemp, "db_redir_temp"},
    {kDbRedirPerm, "db_redir_perm"},
    {kDbNotModified, "db_notmodified"},
    {kDbDuplicate, "db_duplicate"},
    {kDbOrphan, "db_orphan"},
    {kFetchSuccess, "fetch_success"},
    {kFetchRetry, "fetch_retry"},
    {kFetchRedirTemp, "fetch_redir_temp"},
    {kFetchRedirPerm, "fetch_redir_perm"},
    {kFetchGone, "fetch_gone"},
    {kFetchNotModified, "fetch_notmodified"},
    {kSignature, "signature"},
    {kInjected, "injected"},
    {kLinked, "linked"},
    {kParseMeta, "parse_metadata"},
}};

CrawlStatus StatusOfByte(uint8_t byte, uint8_t version) {
  constexpr std::array kBeforeVersion5 = {kSignature, kDbUnfetched,  kDbFetched,  kDbGone,
                                          kLinked,    kFetchSuccess, kFetchRetry, kFetchGone};
  if (version < 5 && byte < kBeforeVersion5.size()) return kBeforeVersion5[byte];
  const CrawlStatus status{byte};
  const bool known = (status >= kDbUnfetched && status <= kDbOrphan) ||
                     (status >= kFetchSuccess && status <= kFetchNotModified) ||
                     (status >= kSignature && status <= kParseMeta);
  if (!known) throw DecodeError(fmt::format("status {} is unknown", byte));
  return status;
}

// Returns the version.
uint8_t ReadFixedFields(DataInput& in, CrawlDatum& datum) {
  const uint8_t version = in.Version("CrawlDatum", 3, CrawlDatum::kVersion);
  datum.status = StatusOfByte(in.Byte(), version);
  datum.fetch_time = in.Long();
  datum.retries = in.Byte();
  // Before version 6 the interval was a float, in days.
  datum.fetch_interval = version >= 6 ? in.Int() : static_cast<int32_t>(std::lround(in.Float() * 86400));
  datum.score = in.Float();
  datum.modified_time = in.Long();
  return version;
}

}  // namespace

std::string_view StatusName(CrawlStatus status) {
  for (const auto& [each, name] : kStatusNames) {
    if (each == status) return name;
  }
  return "unknown";
}

std::optional<CrawlStatus> StatusNamed(std::string_view name) {
  for (const auto& [status, each] : kStatusNames) {
    if (EqualsIgnoreCase(each, name)) return status;
  }
  return std::nullopt;
}

CrawlDatum CrawlDatum::Peek(std::string_view bytes) {
  CrawlDatum datum;
  DataInput in(bytes);
  ReadFixedFields(in, datum);
  return datum;
}

CrawlDatum CrawlDatum::Read(DataInput& in) {
  CrawlDatum datum;
  const uint8_t version = ReadFixedFields(in, datum);
  datum.signature = in.Bytes(in.Byte());
  if (version == kVersion) {
    datum.metadata = WritableMap::ReadFlagged(in);
  } else if (version > 3) {
    datum.metadata = WritableMap::ReadFlaggedLegacy(in);
  }
  return datum;
}

void CrawlDatum::Poke(char* bytes) const {
  bytes[1] = static_cast<char>(status);
  StoreBigEndian(bytes + 2, static_cast<uint64_t>(fetch_time));
  bytes[10] = static_cast<char>(retries);
  StoreBigEndian(bytes + 11, static_cast<uint32_t>(fetch_interval));
  StoreBigEndian(bytes + 15, std::bit_cast<uint32_t>(score));
  StoreBigEndian(bytes + 19, static_cast<uint64_t>(modified_time));
}

void CrawlDatum::Write(DataOutput& out) const {
  char fixed[28] = {kVersion};
  Poke(fixed);
  fixed[27] = static_cast<char>(signature.size());
  out.Bytes({fixed, sizeof fixed});
  out.Bytes(signature);
  metadata.WriteFlagged(out);
}

}  // namespace nuthatch
