#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "segment/hadoop/checked_file.h"
#include "segment/hadoop/sequence_format.h"

namespace nuthatch {

// Writes a SequenceFile with Text keys. The file is whole only after Close. Not thread-safe.
class SequenceWriter {
 public:
  SequenceWriter(const std::string& path, std::string_view value_class, Compression compression);

  void Append(std::string_view key, std::string_view value);

  // Takes the value as the file keeps it: with Compression::kRecord, already through AppendCompressed.
  void AppendStored(std::string_view key, std::string_view stored);

  // A reader that seeks to this position reads the next record first, if AtSeekPoint.
  uint64_t Position() const { return file_.Position(); }
  bool AtSeekPoint() const { return block_records_ == 0; }

  void Close();

 private:
  void WriteSync();
  void WriteBlock();

  CheckedOutput file_;
  Compression compression_;
  std::string marker_;
  uint64_t last_sync_ = 0;
  std::string compressed_;

  size_t block_records_ = 0;
  std::string key_sizes_;
  std::string keys_;
  std::string value_sizes_;
  std::string values_;
};

}  // namespace nuthatch
