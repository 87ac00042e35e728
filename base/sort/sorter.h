#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/sort/record_stream.h"
#include "base/sort/sort_buffer.h"
#include "base/sort/spill_file.h"

namespace nuthatch {

// An external sort. Each partition comes back ordered by key and then by value, both as plain bytes, so the
// result does not depend on the order of adding.
class Sorter {
 public:
  static constexpr size_t kMaxRecordBytes = 1 << 30;

  struct Options {
    std::string spill_path;          // Created only if memory runs out. The caller removes it.
    size_t memory_bytes = 32 << 20;  // At most 2 GiB.
    size_t partitions = 1;

    // Optionally shrinks each sorted run on its way to disk. It must keep the order.
    std::function<std::unique_ptr<RecordStream>(std::unique_ptr<RecordStream>)> shrink;
  };

  explicit Sorter(Options options);

  void Add(size_t partition, std::string_view key, std::string_view value);

  // Ends adding. After it, any thread may call Open.
  void Finish();

  // One partition of several finished sorters, merged. They must outlive the stream.
  static std::unique_ptr<RecordStream> Open(const std::vector<const Sorter*>& sorters, size_t partition);

 private:
  void Spill();

  Options options_;
  SortBuffer buffer_;
  std::optional<SpillFile> spill_;
  std::vector<std::vector<SpillFile::Run>> runs_;  // By partition.
};

}  // namespace nuthatch
