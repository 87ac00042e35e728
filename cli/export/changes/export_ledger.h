#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/directory.h"
#include "base/directory_claim.h"
#include "segment/records/record.h"

namespace nuthatch {

// What exports know of one URL.
struct ExportMark {
  static constexpr std::string_view kJavaClass = "nuthatch.ExportMark";

  uint64_t fingerprint = 0;  // 0 for a page that has been deleted.
  int64_t changed = 0;       // After the last export that saw it otherwise, and by the first that saw it so.

  static ExportMark Read(DataInput& in);
  void Write(DataOutput& out) const;
};

// A crawl's record of what its exports have seen. Fetch times alone cannot tell what changed: a hold is
// lifted, an exclusion dropped or an old capture imported with no new fetch. One ledger serves any number of
// consumers, and every format. Holds its directory's lock, for which it waits.
//
// DIRECTORY/current is a table of ExportMarks, and has a file `times`: a version line, then each export's
// time.
class ExportLedger {
 public:
  // Where `directory` cannot be written, the ledger is only read, and work goes to `spare_scratch`.
  ExportLedger(std::string directory, const std::string& spare_scratch);

  bool IsWritable() const { return writable_; }

  // It is there once there are Times.
  std::string Table() const;

  // Of the earlier exports, rising.
  const std::vector<int64_t>& Times() const { return times_; }

  // This export's time, which is later than all those.
  int64_t Now() const { return now_; }

  const std::string& Scratch() const { return scratch_->Path(); }

  // Moves or copies the table at `marks` to the place of the present one. Precondition: IsWritable().
  void Publish(const std::string& marks);

 private:
  void ReadTimes();

  std::string directory_;
  bool writable_;
  std::optional<DirectoryClaim> lock_;
  std::optional<ScratchDirectory> scratch_;
  std::vector<int64_t> times_;
  int64_t now_;
};

}  // namespace nuthatch
