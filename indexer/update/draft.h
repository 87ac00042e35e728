#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "shard/segment_reader.h"

namespace nuthatch::indexer {

// A segment as the next generation will see it.
struct DraftSegment {
  // A segment that was sealed alone in `directory`, with every document live.
  static DraftSegment OpenNew(const std::string& directory);
  static DraftSegment OpenPublished(std::shared_ptr<const shard::SegmentReader> reader,
                                    const shard::SegmentCommit& commit);

  bool is_new() const { return !new_directory.empty(); }
  uint32_t Count(shard::DocState state) const;

  std::shared_ptr<const shard::SegmentReader> reader;
  std::string new_directory;    // Where a new segment waits.
  shard::SegmentCommit commit;  // Of a published one.
  std::vector<shard::DocState> states;
  std::vector<float> link_scores;
};

// A shard's segments, oldest first.
using DraftShard = std::vector<DraftSegment>;

struct DocAddress {
  size_t segment;
  shard::DocId doc;
};

// Visits, in order, each id that documents which are not dead have, with those documents in order.
void ForEachId(const DraftShard& segments,
               const std::function<void(std::string_view id, std::span<const DocAddress>)>& visit);

// Merges the documents of `segments` that are not dead, and that `wanted` accepts if it is given, into a new
// segment in `directory`. Returns nothing if there are none.
std::optional<DraftSegment> MergeDrafts(std::span<const DraftSegment> segments, const std::string& directory,
                                        const std::function<bool(DocAddress)>& wanted = {});

}  // namespace nuthatch::indexer
