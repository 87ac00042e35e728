#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "archive/import/file_import.h"
#include "crawler/import/capture_records.h"
#include "mapreduce/job.h"

// The map side of an import. All that an Importer decides depends on one URL's captures, in the order of
// their files, so mappers only read and send each capture to its URL's reducer.

namespace nuthatch::archive {

struct ShuffledItem {
  enum class Kind : uint8_t { kCapture, kRevisit, kFindings };

  // The payload is a view of `value`.
  static ShuffledItem Of(std::string_view value);

  // Each is for an item of its kind. A revisit's payload is its journal entry.
  Capture ToCapture() const;
  FileFindings ToFindings() const;

  Kind kind;
  std::string_view payload;
};

// Each takes a kWhole input: an archive, or a journal of revisits. The arguments must outlive the mapper.
std::unique_ptr<Mapper> MakeArchiveMapper(const MapTask& task, const ArchiveSource& source,
                                          const CaptureEncoder& encoder);
std::unique_ptr<Mapper> MakeRevisitMapper(const MapTask& task, const CaptureEncoder& encoder);

}  // namespace nuthatch::archive
