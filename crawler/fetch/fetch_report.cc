#include "crawler/fetch/fetch_report.h"

#include <fmt/core.h>

#include "base/strings.h"
#include "segment/hadoop/data_io.h"

namespace nuthatch {

void FetchReport::Merge(const FetchReport& other) {
  fetched += other.fetched;
  bytes += other.bytes;
  unchanged += other.unchanged;
  redirected += other.redirected;
  has_rolled_over = has_rolled_over || other.has_rolled_over;
  skipped.Merge(other.skipped);
  failed.Merge(other.failed);
  cut.Merge(other.cut);
  private_hosts.Merge(other.private_hosts);
  parse.Merge(other.parse);
}

std::string FetchReport::Describe() const {
  std::string text = fmt::format("Fetched: {} ({})\n", WithCommas(fetched), HumanBytes(bytes));
  if (unchanged > 0) text += fmt::format("Not modified: {}\n", WithCommas(unchanged));
  if (redirected > 0) text += fmt::format("Redirected: {}\n", WithCommas(redirected));
  return text + skipped.Describe("Skipped") + failed.Describe("Failed") + cut.Describe("Cut short") +
         parse.DescribeLosses() +
         private_hosts.Describe(
             "URLs on private hosts",
             "To crawl a private host, list its address in http.filter.ipaddress.include.");
}

FetchReport FetchReport::Read(DataInput& in) {
  FetchReport report;
  for (uint64_t* count : {&report.fetched, &report.bytes, &report.unchanged, &report.redirected})
    *count = in.Long();
  report.has_rolled_over = in.Bool();
  for (Tally* tally : {&report.skipped, &report.failed, &report.cut, &report.private_hosts})
    *tally = Tally::Read(in);
  report.parse = ParseReport::Read(in);
  return report;
}

void FetchReport::Write(DataOutput& out) const {
  for (const uint64_t count : {fetched, bytes, unchanged, redirected}) out.Long(count);
  out.Bool(has_rolled_over);
  for (const Tally* tally : {&skipped, &failed, &cut, &private_hosts}) tally->Write(out);
  parse.Write(out);
}

}  // namespace nuthatch
