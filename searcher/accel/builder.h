#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace nuthatch::shard {
class SegmentReader;
}

namespace nuthatch::searcher {

// What is worth storing. Shorter lists are decoded, and rarer pairs found from positions, in microseconds.
struct AcceleratorLimits {
  uint32_t min_docs_for_tables = 512;  // In the segment.
  uint32_t min_docs_for_pairs = 16384;
  uint32_t min_table_docs = 64;  // In a term's list.
  uint32_t min_pair_table_docs = 2048;
  uint32_t min_paired_docs = 64;
  // Of the size of the segment's Lucene files. The commonest terms are served first.
  double table_share = 0.19;
  double total_share = 0.33;
};

// Writes one segment's accelerators into `directory`, which must exist and must not be the Lucene
// directory. Their names start with the segment's name followed by '.' or '_'. Deletes do not affect
// them, so they are built once for each segment. Returns the names written: none for a segment too small
// to gain.
std::vector<std::string> BuildAccelerators(const shard::SegmentReader& segment, const std::string& directory,
                                           const AcceleratorLimits& limits = {});

}  // namespace nuthatch::searcher
