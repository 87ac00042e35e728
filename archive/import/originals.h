#pragma once

#include <map>
#include <optional>
#include <string>

#include "archive/read/record_reader.h"
#include "crawler/import/importer.h"
#include "segment/table.h"

namespace nuthatch::archive {

// Completes revisits from the segments that are published when it is made. `importer` must outlive it.
class Originals {
 public:
  explicit Originals(const Importer& importer);

  // Empty if the capture that it repeats is not there. Throws a CaptureError.
  std::optional<Capture> Complete(const Record& revisit);

 private:
  std::optional<Catalog::Match> Match(const Record& revisit) const;
  std::optional<Catalog::Match> MatchByDate(const Record& revisit) const;
  std::optional<Capture> Read(const Catalog::Match& match);
  std::optional<Capture> EarlierWithBody(const std::string& url, const Capture& revisit);

  Catalog catalog_;
  const CaptureEncoder& encoder_;
  std::map<std::string, TableLookup> tables_;
};

}  // namespace nuthatch::archive
