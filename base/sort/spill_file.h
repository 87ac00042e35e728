#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/file.h"
#include "base/sort/record_stream.h"

namespace nuthatch {

// Sorted runs in one scratch file. Reading a run takes one 32 KiB block of memory and no descriptor, so
// thousands merge in a single pass.
class SpillFile {
 public:
  struct Run {
    uint64_t begin;
    uint64_t end;
  };

  explicit SpillFile(std::string path) : output_(std::move(path)) {}

  Run Append(RecordStream& records);

  // Ends writing. After it, any thread may call Open.
  void Finish();

  std::unique_ptr<RecordStream> Open(Run run) const;

 private:
  void WriteBlock();

  OutputFile output_;
  std::optional<InputFile> input_;
  std::string block_;
  std::string compressed_;
};

}  // namespace nuthatch
