#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/directory.h"
#include "segment/journal.h"
#include "segment/page_records.h"

namespace nuthatch {

// Adds the fetched or parsed tables to a segment. Records come in any order and go to a journal; Commit sorts
// them into tables. A writer that is destroyed or killed first leaves the journal, and the next one goes on
// from it. Holds the segment's lock. Thread-safe.
class SegmentWriter {
 public:
  // Which tables Commit makes, even if empty. A record for another table is dropped.
  struct Options {
    bool fetch = true;    // crawl_fetch
    bool content = true;  // content
    bool parse = true;    // crawl_parse, parse_data and parse_text
    size_t partitions = 1;
    size_t sort_memory_bytes = 16 << 20;
  };

  // Creates the directory if need be. Throws if the segment already has these tables.
  SegmentWriter(std::string segment, Options options);

  // Visits each record in the journal: before the first Append, those that an earlier writer left.
  void ForEachJournaled(const std::function<void(const PageRecords::Entry&)>& visit);

  // Likewise each set of records as it was appended, with its offset in the file at JournalPath.
  void ForEachJournaledSet(const std::function<void(uint64_t, std::string_view)>& visit);
  const std::string& JournalPath() const { return journal_.Path(); }

  // Takes the bytes of a PageRecords.
  void Append(std::string_view records);

  // What has been appended survives the process after Flush, and a power cut after Sync.
  void Flush();
  void Sync();

  // Publishes the tables and removes the journal. No call may follow. `left_out` has the offsets, in order,
  // of sets that are not to go into the tables.
  void Commit(const std::vector<uint64_t>& left_out = {});

  // In place of Commit, for a task of a job: writes the records into `directory` as one part of each table.
  // Precondition: there is one partition.
  void WriteAsPart(const std::string& directory, size_t part);

 private:
  std::string segment_;
  Options options_;
  DirectoryLock lock_;
  std::mutex mutex_;
  Journal journal_;
};

}  // namespace nuthatch
