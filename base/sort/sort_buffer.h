#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/sort/record_stream.h"

namespace nuthatch {

// Sorts records in memory by partition, then key, then value. Holds less than 4 GiB.
class SortBuffer {
 public:
  // Reserves address space for `capacity` bytes, so that growing copies nothing.
  explicit SortBuffer(size_t capacity);

  void Add(size_t partition, std::string_view key, std::string_view value);
  size_t MemoryBytes() const { return arena_.size() + entries_.size() * sizeof(Entry); }

  void Sort();

  // After Sort. The stream must not outlive the next change.
  std::unique_ptr<RecordStream> Open(size_t partition) const;

  void Clear();

 private:
  struct Entry {
    uint64_t digit;  // The part of the record that is being compared.
    uint32_t offset;
    uint32_t partition;
  };
  struct Range;
  class Stream;

  void SortRange(Range range, std::vector<Range>& pending) const;

  std::string arena_;
  std::vector<Entry> entries_;
};

}  // namespace nuthatch
