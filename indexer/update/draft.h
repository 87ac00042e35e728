#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "shard/manifest.h"
#include "shard/segment_reader.h"

namespace nuthatch::indexer {

// A segment as the next generation will see it. One on HDFS is downloaded only if its reader is asked for.
class DraftSegment {
 public:
  // What a generation says of the documents.
  struct Standing {
    std::vector<shard::DocState> states;
    std::vector<float> link_scores;

    bool operator==(const Standing&) const = default;
  };

  // A segment that was sealed alone in the local `directory`, with every document live.
  static DraftSegment OpenNew(const std::string& directory);

  // The segments of one shard of the index, oldest first.
  static std::vector<DraftSegment> OpenShard(const std::string& index, const shard::Manifest& manifest,
                                             size_t number);

  // The first call is not thread-safe.
  const shard::SegmentReader& Reader() const;

  // See MappedFile. Opens nothing.
  void ReleasePages() const;

  bool is_new() const { return label.empty(); }
  size_t size() const { return now.states.size(); }
  uint32_t Count(shard::DocState state) const;

  std::string directory;  // Its shard's, or where a new one waits.
  std::string label;      // A published one's PublishedLabel.
  shard::SegmentCommit commit;
  uint64_t bytes = 0;
  std::vector<std::string> side_files;  // The paths of a published one's.

  Standing now;
  Standing published;
  // Empty, or a number of the caller's for each document, which stays with it through merges.
  std::vector<uint32_t> tags;

 private:
  mutable std::shared_ptr<const shard::SegmentReader> reader_;
};

// A shard's segments, oldest first.
using DraftShard = std::vector<DraftSegment>;

// Names a segment by its place in a generation.
std::string PublishedLabel(size_t shard, size_t segment);

struct DocAddress {
  size_t segment;
  shard::DocId doc;

  auto operator<=>(const DocAddress&) const = default;
};

// Visits, in order, each id that documents which are not dead have, with those documents in order.
void ForEachId(const DraftShard& segments,
               const std::function<void(std::string_view id, std::span<const DocAddress>)>& visit);

// Merges the documents of `segments` that are not dead, and that `wanted` accepts if it is given, into a new
// segment in `directory`. There must be some.
DraftSegment MergeDrafts(std::span<const DraftSegment> segments, const std::string& directory,
                         const std::function<bool(DocAddress)>& wanted = {});

}  // namespace nuthatch::indexer
