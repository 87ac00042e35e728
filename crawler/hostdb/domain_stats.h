#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nuthatch {

class Config;
class JobRunner;

// For "www.example.co.uk": itself, "example.co.uk", "co.uk" and "uk".
enum class SiteLevel { kHost, kDomain, kSuffix, kTopLevel };

std::string_view SiteAt(SiteLevel level, std::string_view host);

// Writes the new directory `out`, with a line "COUNT\tNAME" for each site with fetched pages and for the
// totals FETCHED and NOT_FETCHED, in `parts` files.
void WriteDomainStats(const std::vector<std::string>& crawldbs, const std::string& out, SiteLevel level,
                      size_t parts, const Config& config, JobRunner& runner);

}  // namespace nuthatch
