#pragma once

#include <string>
#include <vector>

#include "archive/import/file_import.h"

namespace nuthatch::archive {

struct ImportSummary {
  // Whole lines.
  std::string Describe() const;

  ImportReport stored;
  FileFindings findings;
  Tally open_files;
  uint64_t waiting_revisits = 0;
};

// Imports files, "-" for standard input, and the archives anywhere under directories. Throws before it
// changes anything if one is missing.
ImportSummary ImportArchives(const std::string& segments_directory, const std::vector<std::string>& paths,
                             const Config& config);

}  // namespace nuthatch::archive
