#pragma once

// An index is a directory:
//
//   manifest.json    names the current generation; replacing it publishes the next
//   shard-0/         a Lucene 10.3 directory
//   shard-0.side/    our own files: SEGMENT.EXTENSION for each segment, scores_N for the link scores

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "shard/fields.h"

namespace nuthatch::shard {

inline constexpr std::string_view kManifestFile = "manifest.json";

// Counted over live documents only, so the same for every layout of the same documents.
struct FieldStatistics {
  uint64_t documents = 0;     // Those with at least one term in the field.
  uint64_t total_length = 0;  // The sum of their lengths, as their norms give them.

  bool operator==(const FieldStatistics&) const = default;
};

struct ShardEntry {
  std::string name;             // Its directory within the index.
  uint64_t commit = 0;          // The N of its segments_N.
  uint64_t link_scores = 0;     // The N of its scores_N; 0 if it has none.
  uint64_t live_documents = 0;

  bool operator==(const ShardEntry&) const = default;
};

struct Manifest {
  uint64_t generation = 0;
  // Names the analysis that made the terms. Empty if another program did.
  std::string analyzer;
  Schema schema;
  std::vector<ShardEntry> shards;
  // For each text field, over all shards.
  std::map<std::string, FieldStatistics, std::less<>> statistics;

  uint64_t LiveDocuments() const;
  bool operator==(const Manifest&) const = default;
};

bool HasManifest(const std::string& index);
Manifest ReadManifest(const std::string& index);
// Replaces the manifest with one rename, durably.
void WriteManifest(const std::string& index, const Manifest& manifest);

// The sibling of a shard's Lucene directory.
std::string SideDirectory(const std::string& shard_directory);

}  // namespace nuthatch::shard
