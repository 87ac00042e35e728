#pragma once

#include <cstdint>
#include <functional>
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

  // Hands over the bytes of a run, block by block, for the AppendEncoded of another process's file.
  static void EncodeRun(RecordStream& records, const std::function<void(std::string_view)>& take);

  // Takes those bytes in order, cut anywhere, and says where they went.
  Run AppendEncoded(std::string_view bytes);

  // Ends writing. After it, any thread may call Open.
  void Finish();

  std::unique_ptr<RecordStream> Open(Run run) const;

 private:
  OutputFile output_;
  std::optional<InputFile> input_;
};

}  // namespace nuthatch
