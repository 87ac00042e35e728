#pragma once

#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "archive/import/originals.h"
#include "crawler/import/importer.h"
#include "segment/journal.h"

namespace nuthatch::archive {

// The journal of those that have waited, and how the names of the others begin.
inline constexpr std::string_view kWaitingRevisits = ".revisits";
inline constexpr std::string_view kNewRevisitsPrefix = ".revisits-";

// A revisit as a journal's entry, and back. The record's block is a view of `entry`.
std::string EntryOfRevisit(const Record& revisit);
Record RevisitOfEntry(std::string_view entry);

// Returns false if the revisit must go on waiting.
bool ImportRevisit(std::string_view entry, Originals& originals, Importer& importer);

// The revisit records of a segments directory that have no body yet. They wait in hidden journals until the
// capture that they repeat has been published, by this import or any other. Those that are ready go to
// `importer`, which must outlive this, as often as it publishes by age.
class Revisits {
 public:
  explicit Revisits(Importer& importer);

  void Add(const Record& record);

  // Adds and flushes all that are ready, and returns how many still wait. No call may follow.
  uint64_t Finish();

 private:
  uint64_t Resolve();
  void ResolveByAge(const std::stop_token& stop);

  Importer& importer_;
  std::mutex mutex_;
  Descriptor lock_;
  std::optional<Journal> journal_;  // Of those added since the last Resolve.
  std::exception_ptr error_;
  std::jthread timer_;
};

}  // namespace nuthatch::archive
