#pragma once

#include <map>
#include <optional>
#include <string>

#include "archive/read/record_reader.h"
#include "crawler/import/capture_records.h"
#include "crawler/import/catalog.h"
#include "segment/table.h"

namespace nuthatch::archive {

// Completes revisits from the segments that are published when it is made. `encoder` must outlive it.
class Originals {
 public:
  Originals(const std::string& segments_directory, const CaptureEncoder& encoder);

  // Empty if the capture that it repeats is not there. Throws a CaptureError.
  std::optional<Capture> Complete(const Record& revisit);

 private:
  std::optional<Catalog::Match> Match(const Record& revisit);
  std::optional<Catalog::Match> MatchByDate(const Record& revisit);
  std::optional<Capture> Read(const Catalog::Match& match);
  std::optional<Capture> EarlierWithBody(const std::string& url, const Capture& revisit);

  Catalog catalog_;
  const CaptureEncoder& encoder_;
  std::map<std::string, TableLookup> tables_;
};

}  // namespace nuthatch::archive
