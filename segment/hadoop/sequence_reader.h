#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/sort/record_stream.h"
#include "segment/hadoop/checked_file.h"
#include "segment/hadoop/codec.h"
#include "segment/hadoop/data_io.h"
#include "segment/hadoop/sequence_format.h"

namespace nuthatch {

// Reads a SequenceFile of version 3 to 6 whose keys are strings. Damage throws a CorruptError. Not
// thread-safe.
class SequenceReader : public RecordStream {
 public:
  explicit SequenceReader(const std::string& path);

  const std::string& Path() const { return file_.Path(); }
  const std::string& ValueClass() const { return value_class_; }
  DataInput::Strings KeyClass() const { return key_class_; }
  uint64_t Size() const { return file_.Size(); }

  // Where the next record or block starts.
  uint64_t Position() const { return position_; }

  // `position` is one that a MapFile's index gives.
  void Seek(uint64_t position);

  // Reads from the first sync at or after `begin` to the first at or after `end`, so that ranges which tile
  // the file give each record once.
  void Restrict(uint64_t begin, uint64_t end);

  bool Next() override;
  std::string_view Value() override;
  std::string_view Deflated() override;
  [[noreturn]] void Reject(std::string_view cause) const final;

 private:
  void ReadHeader();
  bool SkipSync();
  bool NextRecord();
  bool NextInBlock();
  bool ReadBlock();
  std::string_view ReadBlockBuffer(std::string& into);
  void SetKey(std::string_view serialized);
  std::string_view Require(uint64_t offset, size_t count);

  CheckedInput file_;
  DataInput::Strings key_class_ = DataInput::Strings::kText;
  std::string value_class_;
  Compression compression_ = Compression::kNone;
  Codec codec_ = Codec::kZlib;
  std::string marker_;

  uint64_t position_ = 0;
  uint64_t end_ = UINT64_MAX;
  uint64_t record_start_ = 0;

  // A value is read, and expanded, when it is first asked for.
  bool value_ready_ = false;
  std::string_view value_;
  size_t value_size_ = 0;

  size_t left_in_block_ = 0;
  DataInput key_sizes_{""};
  DataInput keys_{""};
  DataInput value_sizes_{""};
  DataInput values_{""};

  std::string key_buffer_;
  std::string key_sizes_buffer_;
  std::string keys_buffer_;
  std::string value_sizes_buffer_;
  std::string values_buffer_;
};

}  // namespace nuthatch
