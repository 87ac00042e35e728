#include "segment/layout.h"

#include <fmt/core.h>

#include <ctime>

#include "base/clock.h"
#include "base/directory.h"
#include "base/error.h"

namespace nuthatch {

std::string CurrentTable(const std::string& db, std::string_view what) {
  RequireDirectory(db, what);
  std::string table = JoinPath(db, kCurrent);
  if (IsDirectory(table)) return table;
  const std::string inner = JoinPath(db, what);
  throw Error(fmt::format("no {} at {}: it has no {} directory{}", what, db, kCurrent,
                          IsDirectory(inner) ? fmt::format("; did you mean {}?", inner) : ""));
}

void RequireSegment(const std::string& segment) {
  RequireDirectory(segment, "segment");
  for (const std::string_view table :
       {kCrawlGenerate, kCrawlFetch, kContent, kCrawlParse, kParseData, kParseText}) {
    if (IsDirectory(JoinPath(segment, table))) return;
  }
  throw Error(
      fmt::format("no segment at {}: it has neither {} nor {}", segment, kCrawlGenerate, kCrawlFetch));
}

bool IsFetched(const std::string& segment) { return IsDirectory(JoinPath(segment, kCrawlFetch)); }

bool IsParsed(const std::string& segment) { return IsDirectory(JoinPath(segment, kCrawlParse)); }

std::vector<std::string> ListSegments(const std::string& directory) {
  RequireDirectory(directory, "segments directory");
  std::vector<std::string> segments;
  for (const std::string& name : ListDirectory(directory)) {
    const std::string path = JoinPath(directory, name);
    if (!name.starts_with('.') && !name.starts_with('_') && IsDirectory(path)) segments.push_back(path);
  }
  return segments;
}

std::string NextSegmentPath(const std::string& directory) {
  constexpr const char* kFormat = "%Y%m%d%H%M%S";
  std::string name = FormatLocalTime(NowMillis(), kFormat);
  for (const std::string& taken : ListDirectory(directory)) {
    std::tm time{};
    if (taken >= name && taken.size() == name.size() && strptime(taken.c_str(), kFormat, &time) != nullptr) {
      name = FormatUtcTime((timegm(&time) + 1) * 1000, kFormat);
    }
  }
  return JoinPath(directory, name);
}

}  // namespace nuthatch
