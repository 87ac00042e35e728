#include "segment/hadoop/sequence_reader.h"

#include <fmt/core.h>

#include "base/error.h"

namespace nuthatch {
namespace {

constexpr size_t kSyncBytes = 4 + kMarkerBytes;
constexpr size_t kMaxHeaderBytes = 8 << 10;
constexpr size_t kMaxVLongBytes = 9;
constexpr size_t kLargeValueBytes = 16 << 10;

}  // namespace

SequenceReader::SequenceReader(const std::string& path) : file_(path) {
  try {
    ReadHeader();
  } catch (const DecodeError& error) {
    Reject(fmt::format("bad header: {}", error.what()));
  }
}

void SequenceReader::ReadHeader() {
  const std::string_view window = file_.Window(0, kMaxHeaderBytes);
  if (!window.starts_with(kSequenceMagic)) {
    Reject(window.empty() ? "the file is empty" : "not a Hadoop SequenceFile");
  }
  DataInput in(window.substr(kSequenceMagic.size()));
  const uint8_t version = in.Version("SequenceFile", 3, kSequenceVersion);
  const auto class_name = [&] { return version < 4 ? in.Utf8() : in.String(); };

  const std::string key_class = class_name();
  if (key_class == "UTF8" || key_class.ends_with(".UTF8")) {
    key_class_ = DataInput::Strings::kUtf8;
  } else if (key_class != kTextClass) {
    throw Error(fmt::format("{} has keys of class {}, not URLs", file_.Path(), key_class));
  }
  value_class_ = class_name();

  const bool compressed = in.Bool();
  const bool in_blocks = version >= 4 && in.Bool();
  compression_ = in_blocks ? Compression::kBlock : compressed ? Compression::kRecord : Compression::kNone;
  if (compressed && version >= 5) {
    const std::string_view codec_class = in.Text();
    const std::optional<Codec> codec = CodecOfClass(codec_class);
    if (!codec) {
      throw Error(fmt::format("{} is compressed with {}; only zlib, gzip, Snappy, LZ4 and zstd can be read",
                              file_.Path(), codec_class));
    }
    codec_ = *codec;
  }
  for (size_t strings = version >= 6 ? 2 * in.Count() : 0; strings > 0; --strings) in.Text();
  marker_ = in.Bytes(kMarkerBytes);
  position_ = window.size() - in.Rest().size();
}

void SequenceReader::Reject(std::string_view cause) const {
  throw CorruptError(file_.Path(), record_start_, cause);
}

std::string_view SequenceReader::Require(uint64_t offset, size_t count) {
  if (count > Size() - offset) Reject("the file ends inside a record");
  return {file_.Window(offset, count).data(), count};
}

void SequenceReader::Seek(uint64_t position) {
  if (position > Size())
    throw CorruptError(file_.Path(), Size(), "the file is cut short; its index points further");
  position_ = position;
  left_in_block_ = 0;
}

void SequenceReader::Restrict(uint64_t begin, uint64_t end) {
  end_ = end;
  if (begin == 0) return;
  std::string sync;
  DataOutput(sync).Int(kSyncEscape);
  sync += marker_;
  for (uint64_t at = std::max(begin, position_); at < end && at + kSyncBytes <= Size();) {
    const std::string_view window = file_.Window(at, 2 * kSyncBytes);
    if (const size_t found = window.find(sync); found != std::string_view::npos) return Seek(at + found);
    at += window.size() - kSyncBytes + 1;
  }
  Seek(Size());
}

bool SequenceReader::Next() {
  try {
    return compression_ == Compression::kBlock ? NextInBlock() : NextRecord();
  } catch (const DecodeError& error) {
    Reject(error.what());
  }
}

// Returns false if the sync ends the range.
bool SequenceReader::SkipSync() {
  if (position_ >= end_) return false;
  if (Require(position_, kSyncBytes).substr(4) != marker_) Reject("the sync marker is wrong");
  position_ += kSyncBytes;
  return true;
}

bool SequenceReader::NextRecord() {
  while (true) {
    record_start_ = position_;
    if (position_ == Size()) return false;
    if (DataInput(Require(position_, 4)).Int() != kSyncEscape) break;
    if (!SkipSync()) return false;
  }
  DataInput sizes(Require(position_, 8));
  const auto record_size = static_cast<uint32_t>(sizes.Int());
  const auto key_size = static_cast<uint32_t>(sizes.Int());
  if (key_size > record_size) Reject("the record's key is longer than the record");
  if (record_size > Size() - position_ - 8) Reject("the file ends inside a record");

  value_size_ = record_size - key_size;
  const bool large = value_size_ > kLargeValueBytes;
  const std::string_view bytes = Require(position_ + 8, large ? key_size : record_size);
  SetKey(bytes.substr(0, key_size));
  if (large) key_ = key_buffer_.assign(key_);  // Reading the value will move the window.
  value_ = bytes.substr(key_size);
  value_ready_ = !large && compression_ == Compression::kNone;
  position_ += 8 + uint64_t{record_size};
  return true;
}

bool SequenceReader::NextInBlock() {
  while (left_in_block_ == 0) {
    if (!ReadBlock()) return false;
  }
  --left_in_block_;
  SetKey(keys_.Bytes(static_cast<size_t>(key_sizes_.VLong())));
  value_ = values_.Bytes(static_cast<size_t>(value_sizes_.VLong()));
  value_ready_ = true;
  return true;
}

bool SequenceReader::ReadBlock() {
  record_start_ = position_;
  if (position_ == Size() || !SkipSync()) return false;
  if (position_ == Size()) return false;
  const std::string_view window = file_.Window(position_, kMaxVLongBytes);
  DataInput in(window);
  left_in_block_ = static_cast<size_t>(in.VLong());
  position_ += window.size() - in.Rest().size();
  key_sizes_ = DataInput(ReadBlockBuffer(key_sizes_buffer_));
  keys_ = DataInput(ReadBlockBuffer(keys_buffer_));
  value_sizes_ = DataInput(ReadBlockBuffer(value_sizes_buffer_));
  values_ = DataInput(ReadBlockBuffer(values_buffer_));
  return true;
}

std::string_view SequenceReader::ReadBlockBuffer(std::string& into) {
  const std::string_view window = file_.Window(position_, kMaxVLongBytes);
  DataInput in(window);
  const auto size = static_cast<size_t>(in.VLong());
  position_ += window.size() - in.Rest().size();
  const std::string_view compressed = Require(position_, size);
  position_ += size;
  return Decompress(codec_, compressed, into);
}

void SequenceReader::SetKey(std::string_view serialized) {
  DataInput in(serialized);
  key_ = key_class_ == DataInput::Strings::kText ? in.Text() : std::string_view(key_buffer_ = in.Utf8());
  in.ExpectEnd();
}

std::string_view SequenceReader::Value() {
  if (value_ready_) return value_;
  value_ = Require(position_ - value_size_, value_size_);
  try {
    if (compression_ == Compression::kRecord) value_ = Decompress(codec_, value_, values_buffer_);
  } catch (const DecodeError& error) {
    Reject(error.what());
  }
  value_ready_ = true;
  return value_;
}

std::string_view SequenceReader::Deflated() {
  if (compression_ != Compression::kRecord || codec_ != Codec::kZlib) return {};
  SequenceReader::Value();  // Damage must not be copied on.
  return Require(position_ - value_size_, value_size_);
}

}  // namespace nuthatch
