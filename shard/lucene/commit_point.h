#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shard/lucene/codec_file.h"

namespace nuthatch::shard {

// A segment's entry in a commit.
struct SegmentCommit {
  std::string name;
  SegmentId id{};
  uint64_t deletes_generation = 0;  // Names its .liv file; 0 if it has none.
  uint32_t deleted_count = 0;

  bool operator==(const SegmentCommit&) const = default;
};

// A segments_N file: the list of segments that make up a Lucene index.
struct CommitPoint {
  uint64_t generation = 0;
  uint64_t next_segment_number = 0;
  std::vector<SegmentCommit> segments;
};

std::string CommitFileName(uint64_t generation);

// The highest N among the directory's segments_N files.
std::optional<uint64_t> LatestCommit(const std::string& directory);

// Refuses, by name, other Lucene versions and codecs, soft deletes and updated doc values.
CommitPoint ReadCommit(const std::string& directory, uint64_t generation);

// The file appears whole and synced, or not at all.
void WriteCommit(const std::string& directory, const CommitPoint& commit);

}  // namespace nuthatch::shard
