#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "crawler/import/capture_records.h"
#include "crawler/import/catalog.h"
#include "crawler/parse/parse_queue.h"

namespace nuthatch {

struct ImportReport {
  void Merge(const ImportReport& other);

  uint64_t added = 0;
  uint64_t known = 0;                 // Captures that the directory already had.
  uint64_t self_redirects = 0;        // Left out, as they say nothing of the page.
  std::vector<std::string> segments;  // Those published, oldest first.
  ParseReport parse;
};

// Takes captures in any order, parses them in worker processes, and publishes them as segments, by size and
// by age. Thread-safe. Any error but a CaptureError is final: each later call throws it again.
class Importer {
 public:
  // Where a task's segments will end up.
  struct Destination {
    std::string segments_directory;  // Its captures count as known.
    std::string name;                // For the pages' metadata.
  };

  // Creates the directory, which must be local, and publishes what dead writers left in it. A crawl's
  // directory stands for its `segments`. With a destination, age publishes nothing.
  Importer(const std::string& segments_directory, const Config& config,
           const std::optional<Destination>& destination = {});

  // Without a Commit, what was flushed is left for the next writer to publish.
  ~Importer();

  const std::string& Directory() const { return directory_; }
  const CaptureEncoder& Encoder() const { return encoder_; }
  std::chrono::duration<double> SegmentAge() const { return roll_age_; }

  // Waits while the parsers are behind. Returns false if the directory has this capture already, or if it
  // redirects to itself. One without a time is of its file's time or else of now, and is known if it equals
  // the URL's latest by then.
  bool Add(Capture capture);

  // Returns when all that has been added would survive a power cut.
  void Flush();

  // Publishes what has been added. More may follow.
  void Commit();

  // All that has happened up to the last Flush or Commit.
  ImportReport Report();

 private:
  struct Open;

  template <typename Action>
  auto Locked(Action action);

  std::optional<int64_t> LatestTime(std::string_view url, CatalogKey key, int64_t time = INT64_MAX);
  bool SettleTime(std::string_view url, Capture& capture, CatalogKey page, CatalogKey version);
  bool IsDeniedTwice(std::string_view url, CatalogKey page, CatalogKey denial, int64_t time);
  void Store(const std::string& url, const CaptureNote& note, CaptureRecords records);
  void Roll();
  void RollByAge(const std::stop_token& stop);

  CaptureEncoder encoder_;
  MemoryBudget budget_;
  uint64_t roll_bytes_;
  std::chrono::duration<double> roll_age_;
  std::deque<WorkerProcess> workers_;
  std::string directory_;  // Made only when the settings have passed.

  std::mutex mutex_;
  std::condition_variable_any opened_;
  Catalog catalog_;
  std::optional<Catalog> destination_catalog_;
  std::optional<std::string> destination_name_;
  std::unique_ptr<Open> open_;                                    // Null from a roll until the next capture.
  boost::unordered_flat_map<uint64_t, int64_t> next_file_times_;  // By half of a page's key.
  ImportReport report_;
  std::exception_ptr error_;
  std::jthread timer_;
};

}  // namespace nuthatch
