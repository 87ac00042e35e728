#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "cli/check/store.h"
#include "cli/check/verify_table.h"
#include "segment/layout.h"
#include "segment/records/describe.h"

namespace nuthatch {

struct SegmentTableKind {
  std::string_view name;
  std::string_view java_class;
  bool is_sorted;
  bool is_from_parse;
};

// In the order of repair.
inline constexpr std::array<SegmentTableKind, 6> kSegmentTableKinds = {{
    {kContent, Content::kJavaClass, true, false},
    {kCrawlFetch, CrawlDatum::kJavaClass, true, false},
    {kCrawlGenerate, CrawlDatum::kJavaClass, false, false},
    {kParseText, ParseText::kJavaClass, true, true},
    {kParseData, ParseData::kJavaClass, true, true},
    {kCrawlParse, CrawlDatum::kJavaClass, false, true},
}};

// Reads all that the store has published. Takes no lock, and does not mistake a writer's work for damage.
std::vector<Flaw> VerifyStore(const Store& store);

}  // namespace nuthatch
