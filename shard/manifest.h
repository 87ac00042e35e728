#pragma once

// An index is a directory:
//
//   manifest.json    names the current generation; replacing it publishes the next
//   shard-0/         a Lucene 10.3 directory
//   shard-0.side/    our own files: SEGMENT.EXTENSION for each segment, and the ledger

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shard/fields.h"

namespace nuthatch::shard {

inline constexpr std::string_view kManifestFile = "manifest.json";

// The analyzer of an index whose terms another program made.
inline constexpr int kForeignAnalyzer = 0;

struct ShardFile {
  std::string name;
  bool is_side = false;  // In the shard's side directory, not its Lucene one.
  uint64_t bytes = 0;
  std::string hash;  // Its ContentHash.

  bool operator==(const ShardFile&) const = default;
};

// XXH3's 128 bits, as 32 hexadecimal digits.
std::string ContentHash(std::string_view bytes);

// Reads the file.
ShardFile DescribeFile(const std::string& path, bool is_side);

struct ShardEntry {
  std::string name;     // Its directory within the index.
  uint64_t commit = 0;  // The N of its segments_N.
  uint64_t ledger = 0;  // The N of its ledger_N; 0 if it has none.
  uint64_t live_documents = 0;
  // All that this generation uses: Lucene's files by name, then the side files. Empty if an earlier release
  // wrote the manifest.
  std::vector<ShardFile> files;

  bool operator==(const ShardEntry&) const = default;
};

struct Manifest {
  uint64_t generation = 0;
  int analyzer = kForeignAnalyzer;  // Or the kAnalyzerVersion that made the terms.
  Schema schema;
  std::vector<ShardEntry> shards;

  uint64_t LiveDocuments() const;
  // Of the files that it lists.
  uint64_t Bytes() const;
  bool operator==(const Manifest&) const = default;
};

// `source` names the text in errors.
Manifest ParseManifest(std::string_view text, const std::string& source);
// Without the lists of files, so that it is small enough to send around.
std::string ManifestText(const Manifest& manifest);

// One entry with its files, as a task hands it to the driver.
std::string ShardEntryText(const ShardEntry& entry);
ShardEntry ParseShardEntry(std::string_view text, const std::string& source);

bool HasManifest(const std::string& index);
Manifest ReadManifest(const std::string& index);
// Replaces the manifest with one rename, durably.
void WriteManifest(const std::string& index, const Manifest& manifest);

std::string ShardName(size_t number);

// The sibling of a shard's Lucene directory.
std::string SideDirectory(const std::string& shard_directory);

}  // namespace nuthatch::shard
