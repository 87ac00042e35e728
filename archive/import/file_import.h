#pragma once

#include <cstdint>
#include <string>

#include "archive/import/revisits.h"
#include "base/progress.h"
#include "crawler/import/importer.h"
#include "crawler/parse/tally.h"

namespace nuthatch::archive {

struct FileFindings {
  uint64_t damaged = 0;  // Records, lines and files, each reported as it was met.
  Tally passed_over;     // Sound records that hold no web page, by reason.
  Tally cut;             // Bodies that are not whole.
};

// Hands the captures of a WARC, ARC or JSON Lines file, plain or gzip, to `importer`.
void ImportFile(const std::string& path, Importer& importer, Revisits& revisits, Progress& progress,
                FileFindings& findings);

}  // namespace nuthatch::archive
