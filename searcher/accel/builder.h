#pragma once

#include <string>
#include <vector>

namespace nuthatch::shard {
class SegmentReader;
}

namespace nuthatch::searcher {

// Writes one segment's accelerators into `directory`, which must exist and must not be the Lucene
// directory. Their names start with the segment's name followed by '.' or '_'. Deletes do not affect
// them, so they are built once for each segment. Returns the names written: none for a segment too small
// to gain.
std::vector<std::string> BuildAccelerators(const shard::SegmentReader& segment, const std::string& directory);

}  // namespace nuthatch::searcher
