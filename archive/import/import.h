#pragma once

#include <string>
#include <vector>

#include "archive/import/file_import.h"
#include "crawler/import/importer.h"

namespace nuthatch::archive {

struct ImportSummary {
  void Merge(const ImportSummary& other);

  // Whole lines.
  std::string Describe() const;

  ImportReport stored;
  FileFindings findings;
  Tally open_files;
  uint64_t waiting_revisits = 0;
};

// Imports files, "-" for standard input, and the archives anywhere under directories. Throws before it
// changes anything if one is missing. For a directory on HDFS, jobs do the work.
ImportSummary ImportArchives(const std::string& segments_directory, const std::vector<std::string>& paths,
                             const Config& config);

}  // namespace nuthatch::archive
