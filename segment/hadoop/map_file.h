#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "segment/hadoop/sequence_writer.h"

// A MapFile is a directory of two SequenceFiles: `data`, sorted by key, and `index`, which gives the position
// in `data` of some of its keys.

namespace nuthatch {

class MapFileWriter {
 public:
  // Creates the directory.
  MapFileWriter(const std::string& directory, std::string_view value_class, Compression compression);

  // As SequenceWriter's. Keys may repeat but not go down.
  void Append(std::string_view key, std::string_view value);
  void AppendStored(std::string_view key, std::string_view stored);

  void Close();

 private:
  void Index(std::string_view key);

  std::string directory_;
  SequenceWriter data_;
  SequenceWriter index_;
  std::string last_key_;
  size_t since_entry_ = 0;
  uint64_t entry_position_ = 0;
};

// A MapFile's index, in memory.
class MapFileIndex {
 public:
  explicit MapFileIndex(const std::string& directory);

  // Where a scan must start to meet every record with `key`; 0 stands for the first record.
  uint64_t ScanStart(std::string_view key) const;

 private:
  std::vector<std::string> keys_;
  std::vector<uint64_t> positions_;
};

}  // namespace nuthatch
