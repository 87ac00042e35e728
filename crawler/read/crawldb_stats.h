#pragma once

#include <string>

namespace nuthatch {

class Config;

// The text of `readdb -stats`. With `by_host`, each status is broken down by host.
std::string DescribeCrawlDb(const std::string& crawldb, bool by_host, const Config& config);

}  // namespace nuthatch
