#include "segment/hadoop/sequence_writer.h"

#include <unistd.h>

#include "base/error.h"
#include "segment/hadoop/codec.h"
#include "segment/hadoop/data_io.h"

namespace nuthatch {
namespace {

constexpr uint64_t kSyncIntervalBytes = 100 << 10;

// A look-up expands a whole block, and zlib's window is only 32 KiB, so larger blocks gain little.
constexpr size_t kSequenceBlockBytes = 128 << 10;

}  // namespace

SequenceWriter::SequenceWriter(const std::string& path, std::string_view value_class, Compression compression)
    : file_(path), compression_(compression), marker_(kMarkerBytes, '\0') {
  // Random, so that no crawled page can hold it.
  if (getentropy(marker_.data(), marker_.size()) != 0) ThrowSystemError("make a sync marker for", path);
  DataOutput out(file_.Pending());
  out.Bytes(kSequenceMagic);
  out.Byte(kSequenceVersion);
  out.Text(kTextClass);
  out.Text(value_class);
  out.Bool(compression != Compression::kNone);
  out.Bool(compression == Compression::kBlock);
  if (compression != Compression::kNone) out.Text(kZlibCodecClass);
  out.Count(0);
  out.Bytes(marker_);
}

void SequenceWriter::Append(std::string_view key, std::string_view value) {
  if (compression_ != Compression::kRecord) return AppendStored(key, value);
  compressed_.clear();
  AppendCompressed(compressed_, value);
  AppendStored(key, compressed_);
}

void SequenceWriter::AppendStored(std::string_view key, std::string_view stored) {
  if (compression_ == Compression::kBlock) {
    const size_t key_start = keys_.size();
    DataOutput(keys_).Text(key);
    DataOutput(key_sizes_).Size(keys_.size() - key_start);
    DataOutput(value_sizes_).Size(stored.size());
    values_.append(stored);
    ++block_records_;
    if (keys_.size() + values_.size() >= kSequenceBlockBytes) WriteBlock();
    return;
  }
  if (Position() >= last_sync_ + kSyncIntervalBytes) WriteSync();
  std::string& pending = file_.Pending();
  const size_t start = pending.size();
  DataOutput out(pending);
  out.Long(0);  // The two sizes.
  out.Text(key);
  const uint64_t key_size = pending.size() - start - 8;
  StoreBigEndian<uint64_t>(pending.data() + start, (key_size + stored.size()) << 32 | key_size);
  out.Bytes(stored);
  file_.Drain();
}

void SequenceWriter::WriteSync() {
  DataOutput out(file_.Pending());
  out.Int(kSyncEscape);
  out.Bytes(marker_);
  last_sync_ = Position();
}

void SequenceWriter::WriteBlock() {
  WriteSync();
  DataOutput out(file_.Pending());
  out.Size(std::exchange(block_records_, 0));
  for (std::string* buffer : {&key_sizes_, &keys_, &value_sizes_, &values_}) {
    compressed_.clear();
    AppendCompressed(compressed_, *buffer);
    out.Text(compressed_);
    buffer->clear();
  }
  file_.Drain();
}

void SequenceWriter::Close() {
  if (block_records_ > 0) WriteBlock();
  file_.Close();
}

}  // namespace nuthatch
