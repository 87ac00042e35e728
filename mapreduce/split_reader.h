#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/sort/record_stream.h"
#include "mapreduce/job.h"

namespace nuthatch {

// The records of a byte range of one input file. Ranges that tile the file give each record once.
class SplitReader : public RecordStream {
 public:
  // About how far into the file reading has come.
  virtual uint64_t Position() const = 0;
};

std::unique_ptr<SplitReader> OpenSplit(const JobInput& input, const std::string& file, uint64_t begin,
                                       uint64_t end);

}  // namespace nuthatch
