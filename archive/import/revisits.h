#pragma once

#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "archive/read/record_reader.h"
#include "crawler/import/importer.h"
#include "segment/journal.h"

namespace nuthatch::archive {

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
