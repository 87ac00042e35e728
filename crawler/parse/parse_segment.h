#pragma once

#include <string>

#include "crawler/parse/parse_report.h"
#include "crawler/url/link_rules.h"

namespace nuthatch {

// Adds crawl_parse, parse_data and parse_text to a fetched segment. A killed run goes on where it stopped.
ParseReport ParseSegment(const std::string& segment, const Config& config, LinkRules::Options link_options);

}  // namespace nuthatch
