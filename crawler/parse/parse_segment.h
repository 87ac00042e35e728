#pragma once

#include <string>

#include "crawler/parse/parse_report.h"
#include "crawler/url/link_rules.h"

namespace nuthatch {

class JobRunner;

// Adds crawl_parse, parse_data and parse_text to a fetched local segment. A killed run goes on where it
// stopped.
ParseReport ParseSegment(const std::string& segment, const Config& config, LinkRules::Options link_options);

// The same for any segment: one on HDFS is parsed by a job, with a task for each part of its content.
ParseReport ParseSegment(const std::string& segment, const Config& config, LinkRules::Options link_options,
                         JobRunner& runner);

}  // namespace nuthatch
