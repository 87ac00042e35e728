#pragma once

#include <cstdint>
#include <string>

#include "crawler/parse/parse_report.h"

namespace nuthatch {

// What came of one or more fetch lists.
struct FetchReport {
  uint64_t fetched = 0;
  uint64_t bytes = 0;
  uint64_t unchanged = 0;
  uint64_t redirected = 0;
  bool has_rolled_over = false;  // Of one round: it left URLs to the next.
  std::string head_start;        // Of one round: the segment that it has begun for the next, if any.
  Tally skipped;                 // URLs that we chose not to fetch, by reason.
  Tally failed;                  // By reason.
  Tally cut;                     // Pages that were fetched only in part, by reason.
  Tally private_hosts;           // Skipped URLs again, by host.
  ParseReport parse;             // Also counts the redirects that were refused.

  void Merge(const FetchReport& other);

  // Whole lines, safe for a terminal.
  std::string Describe() const;

  // All but `head_start`.
  static FetchReport Read(DataInput& in);
  void Write(DataOutput& out) const;
};

}  // namespace nuthatch
