#pragma once

#include <cstdint>
#include <string>

#include "segment/records/content.h"
#include "segment/records/crawl_datum.h"
#include "segment/records/links.h"
#include "segment/records/parse.h"

// Records in the words of Nutch's dumps, which users' scripts read.

namespace nuthatch {

std::string Describe(const CrawlDatum& datum);
std::string Describe(const Content& content);
std::string Describe(const ParseData& data);
std::string Describe(const ParseText& text);
std::string Describe(const Inlinks& inlinks);
std::string DescribeInlink(const Link& link);
std::string DescribeValue(const Writable& value);

// As Java prints them: "1.0", "1.0E-4", "Sat Jan 02 17:03:51 UTC 2027".
std::string JavaFloat(float number);
std::string JavaDouble(double number);
std::string JavaDate(int64_t millis);

}  // namespace nuthatch
