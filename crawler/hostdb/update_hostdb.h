#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace nuthatch {

class Config;
class JobRunner;

struct HostDbOptions {
  std::optional<std::string> crawldb;
  std::optional<std::string> top_hosts;  // A file or directory of lines "HOST SCORE".

  // Whose names are looked up: hosts never looked up, those that were found, and those that were not.
  bool check_new = false;
  bool check_known = false;
  bool check_failed = false;
  bool force = false;  // Even before hostdb.recheck.interval is over.

  bool filter = false;
  bool normalize = false;
  int64_t min_urls = 0;  // A host with fewer is left out.
};

// Brings a hostdb, which may be new, up to date. Returns how many hosts it has.
int64_t UpdateHostDb(const std::string& hostdb, const HostDbOptions& options, const Config& config,
                     JobRunner& runner);

}  // namespace nuthatch
