#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/config.h"
#include "shard/fields.h"

// The ways to make or update an index. Each takes the index's lock, and either publishes one new generation
// or leaves the index as it was. The index may be on HDFS, where tasks do the work on its shards.

namespace nuthatch {
class JobRunner;
}  // namespace nuthatch

namespace nuthatch::shard {
class SegmentReader;
}

namespace nuthatch::indexer {

struct Feed;

inline constexpr size_t kMaxShards = 1024;

struct IndexSettings {
  static IndexSettings From(const Config& config, std::string index_directory);

  std::string directory;
  std::optional<size_t> shards;  // Unless set, see ChooseShardCount.
  bool optimize = false;         // Merge each shard into one segment.
  size_t threads;
  size_t batch_bytes;    // Of text, for one thread to invert in memory.
  uint64_t shard_bytes;  // What a shard should hold; 0 for any amount.
  size_t merge_factor;
  uint64_t most_merged_bytes;  // Only `optimize` makes a larger segment.
  std::string stem_languages;
  bool accelerates = false;  // With TheAccelerator.
};

// How the searcher speeds up a segment.
struct Accelerator {
  // Writes into a directory, under names that start with the segment's.
  void (*write)(const shard::SegmentReader&, const std::string& directory) = nullptr;
  uint32_t least_documents = 0;  // A smaller segment gets nothing.
};

// The program's, or none. It is set as the program starts, since tasks on a cluster pass through no command.
Accelerator& TheAccelerator() noexcept;

struct IndexReport {
  // What the run did.
  uint64_t indexed = 0;
  uint64_t unchanged = 0;
  uint64_t removed = 0;
  uint64_t bad_lines = 0;
  std::map<std::string, uint64_t> left_out;  // Pages, by reason.
  shard::Schema new_fields;                  // Other than the standard ones.

  // What the index now holds.
  uint64_t generation = 0;
  uint64_t documents = 0;
  uint64_t duplicates = 0;  // Hidden, and not among `documents`.
  size_t shards = 0;

  // A line for each other engine that was written to, and for each that failed or refused something.
  std::vector<std::string> engines;
  std::vector<std::string> engine_faults;

  // A line or a few, for the user.
  std::vector<std::string> Describe() const;

  // Throws if there are engine_faults.
  void RequireEnginesFed() const;
};

struct CrawlSource {
  std::optional<std::string> crawldb;
  std::optional<std::string> linkdb;
  std::vector<std::string> segments;

  bool filter = false;
  bool normalize = false;
  bool add_binary_content = false;
  bool base64 = false;

  // Without `filter`, leave out only what the user's filter files refuse.
  bool follows_filter_files = false;
};

// Indexes the pages of the segments that are new or changed, and applies the crawldb's verdicts and link
// scores to all pages of the index. Then feeds other engines, if `feed` is given.
IndexReport IndexCrawl(const CrawlSource& source, const IndexSettings& settings, const Config& config,
                       JobRunner& runner, const Feed* feed = nullptr);

// Whether IndexCrawl, of this release or a later one, has written to the index.
bool HoldsPages(const std::string& index);

// Adds, replaces and deletes the records in JSON Lines files. Warns of each bad line, counts it and goes on.
// `declared` gives the kinds of fields that should not be inferred. `config` is for the cluster, if the index
// is on HDFS.
IndexReport IndexRecords(const std::vector<std::string>& files, const shard::Schema& declared,
                         const IndexSettings& settings, const Config& config = {});

// Makes a new index from local Lucene indexes of formats up to 2.3, keeping their terms. It runs no job.
IndexReport SealOldIndexes(const std::vector<std::string>& directories, const IndexSettings& settings);

// Throws unless SaveClassic may write to `directory`: it must be local, and absent, empty or an earlier such
// copy.
void CheckClassicTarget(const std::string& index, const std::string& directory);

// Saves the index's searchable documents as one Lucene 2.3 index.
void SaveClassic(const std::string& index, const std::string& directory);

}  // namespace nuthatch::indexer
