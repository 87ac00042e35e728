#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "archive/read/record_reader.h"
#include "crawler/import/capture.h"
#include "crawler/parse/tally.h"

namespace nuthatch::archive {

struct FileFindings {
  void Merge(const FileFindings& other);

  uint64_t damaged = 0;  // Records, lines and files, each reported as it was met.
  Tally passed_over;     // Sound records that hold no web page, by reason.
  Tally cut;             // Bodies that are not whole.
};

// What the user gave, of which a task may read a copy.
struct ArchiveSource {
  // "-" is standard input.
  static ArchiveSource Of(const std::string& path);

  std::string name;
  std::optional<int64_t> time;  // Of its last change. None for a pipe.
};

// Takes what a file holds.
class CaptureSink {
 public:
  virtual ~CaptureSink() = default;

  // Throws a CaptureError for one that cannot be stored.
  virtual void Add(Capture capture) = 0;
  virtual void AddRevisit(const Record& record) = 0;

  // So many more of the file's bytes have been read.
  virtual void Advance(uint64_t) {}
};

// Reads a WARC, ARC or JSON Lines file, plain or gzip.
FileFindings ImportFile(const std::string& path, const ArchiveSource& source, size_t max_body_bytes,
                        CaptureSink& sink);

}  // namespace nuthatch::archive
