#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace nuthatch {

class Config;
class JobRunner;

struct InvertOptions {
  bool force = false;
  bool normalize = true;
  bool filter = true;
};

// Adds the segments' links to a linkdb, which may be new, in place of those of their pages' older versions.
// Segments that are not parsed are passed over with a warning; it throws if that leaves none. Returns how
// many URLs have inlinks.
int64_t InvertLinks(const std::string& linkdb, const std::vector<std::string>& segments,
                    const InvertOptions& options, const Config& config, JobRunner& runner);

// Those of the segments that are parsed, with a warning for each other. Throws if that leaves none.
std::vector<std::string> SegmentsWithLinks(const std::vector<std::string>& segments);

// The names of the segments that InvertLinks has added to a linkdb, sorted.
std::vector<std::string> InvertedSegments(const std::string& linkdb);

// Throws a CorruptError if the linkdb's list of those, or of its pages' versions, is damaged.
void VerifyLinkDbLists(const std::string& linkdb);

}  // namespace nuthatch
