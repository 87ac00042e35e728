#include "shard/lucene/stored_fields_writer.h"

#include <algorithm>
#include <utility>

#include "shard/lucene/stored_chunk.h"

namespace nuthatch::shard {
namespace {

// A tenth of Lucene's size, as one LZ4 block with no dictionary: it packs nearly as well and is read sooner.
constexpr uint32_t kSliceBytes = 8 << 10;
// Fewer than 128, so that a chunk's header needs no interleaving.
constexpr size_t kDocsPerChunk = 127;

void WritePerDocumentInts(DataOutput& output, const std::vector<uint32_t>& values) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  if (*least == *most) {
    if (values.size() > 1) output.WriteByte(0);
    output.WriteVInt(*most);
    return;
  }
  const size_t bytes = *most <= UINT8_MAX ? 1 : *most <= UINT16_MAX ? 2 : 4;
  output.WriteByte(8 * bytes);
  for (const uint32_t value : values) output.WriteBytes(&value, bytes);
}

}  // namespace

StoredFieldsWriter::StoredFieldsWriter(NewSegment& segment)
    : segment_(segment), data_(segment.Create(kStoredLz4Format)) {
  segment.SetAttribute(std::string(kStoredModeAttribute), "BEST_SPEED");
}

void StoredFieldsWriter::Add(uint32_t field_number, StoredType type, std::string_view value) {
  pending_.WriteVLong(uint64_t{field_number} << kStoredTypeBits | static_cast<uint8_t>(type));
  pending_.WriteString(value);
  ++open_values_;
}

void StoredFieldsWriter::FinishDocument() {
  value_counts_.push_back(std::exchange(open_values_, 0));
  sizes_.push_back(pending_.position() - std::exchange(open_start_, pending_.position()));
  if (pending_.position() >= kSliceBytes || sizes_.size() == kDocsPerChunk) FlushChunk();
}

bool StoredFieldsWriter::CopyChunk(const StoredChunk& chunk) {
  if (!chunk.HasLayout(Compression::kLz4, kSliceBytes)) return false;
  FlushChunk();
  StartChunk(chunk.doc_count());
  data_->WriteBytes(chunk.packed());
  return true;
}

void StoredFieldsWriter::StartChunk(uint32_t doc_count) {
  chunk_offsets_.push_back(data_->position());
  data_->WriteVInt(first_docs_.back());
  first_docs_.push_back(first_docs_.back() + doc_count);
}

void StoredFieldsWriter::FlushChunk() {
  if (sizes_.empty()) return;
  const std::string_view bytes = pending_.bytes();
  const bool sliced = bytes.size() >= 2 * kSliceBytes;
  StartChunk(sizes_.size());
  data_->WriteVInt(sizes_.size() << 2 | (sliced ? 1 : 0));
  WritePerDocumentInts(*data_, value_counts_);
  WritePerDocumentInts(*data_, sizes_);
  const size_t step = sliced ? kSliceBytes : bytes.size();
  for (size_t start = 0; start < bytes.size(); start += step) WriteSlice(bytes.substr(start, step));

  pending_.Clear();
  value_counts_.clear();
  sizes_.clear();
  open_start_ = 0;
}

void StoredFieldsWriter::WriteSlice(std::string_view bytes) {
  compressed_.Clear();
  CompressBlock(bytes, compressed_);
  data_->WriteVInt(0);
  data_->WriteVInt(bytes.size());
  data_->WriteVInt(1);
  data_->WriteVInt(compressed_.position());
  data_->WriteByte(0);  // The empty dictionary in LZ4.
  data_->WriteBytes(compressed_.bytes());
}

void StoredFieldsWriter::Finish() {
  FlushChunk();
  chunk_offsets_.push_back(data_->position());
  const auto meta = segment_.Create(kStoredMetaFormat);
  const auto index = segment_.Create(kStoredIndexFormat);
  meta->WriteVInt(kSliceBytes);
  meta->WriteInt(first_docs_.back());
  meta->WriteInt(kMonotonicShift);
  meta->WriteInt(first_docs_.size());
  for (const std::vector<uint64_t>* sequence : {&first_docs_, &chunk_offsets_}) {
    meta->WriteLong(index->position());
    WriteMonotonic(*meta, *index, *sequence);
  }
  meta->WriteLong(index->position());
  meta->WriteLong(data_->position());
  meta->WriteVLong(first_docs_.size() - 1);
  meta->WriteVLong(0);
  meta->WriteVLong(0);
  meta->Finish();
  index->Finish();
  data_->Finish();
}

}  // namespace nuthatch::shard
