#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

// What `readseg` writes.

namespace nuthatch {

struct SegmentView {
  std::set<std::string_view> left_out;  // Names of tables.
  bool recode = false;                  // Decode each body by its own charset, not as UTF-8.

  bool Shows(const std::string& segment, std::string_view table) const;
};

// Writes OUT/dump: all records in order of URL, in UTF-8.
void DumpSegment(const std::string& segment, const std::string& out, const SegmentView& view);

// One URL's records, safe for a terminal.
std::string DescribeSegmentUrl(const std::string& segment, std::string_view url, const SegmentView& view);

// A table of the segments' counts and times.
std::string ListSegmentCounts(const std::vector<std::string>& segments, const SegmentView& view);

}  // namespace nuthatch
