#include "shard/lucene/stored_fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "shard/lucene/stored_chunk.h"

namespace nuthatch::shard {
namespace {

constexpr uint32_t kMaxSliceSize = 64 << 20;

// Floats and doubles lead with one byte: a small whole number, a marker, or a positive number's top bits.
float ReadStoredFloat(DataInput& input) {
  const uint32_t first = input.ReadByte();
  if (first == 0xFF) return std::bit_cast<float>(input.ReadInt());
  if (first >= 0x80) return static_cast<float>(first - 0x80) - 1;
  const uint32_t middle = input.ReadShort();
  return std::bit_cast<float>(first << 24 | middle << 8 | input.ReadByte());
}

double ReadStoredDouble(DataInput& input) {
  const uint64_t first = input.ReadByte();
  if (first == 0xFF) return std::bit_cast<double>(input.ReadLong());
  if (first == 0xFE) return std::bit_cast<float>(input.ReadInt());
  if (first >= 0x80) return static_cast<double>(first - 0x80) - 1;
  const uint64_t upper = input.ReadInt();
  const uint64_t lower = input.ReadShort();
  return std::bit_cast<double>(first << 56 | upper << 24 | lower << 8 | input.ReadByte());
}

// A long leads with two bits of unit, a bit for "a vlong follows" and the lowest five bits of its zigzag
// form.
int64_t ReadStoredLong(DataInput& input) {
  constexpr uint64_t kUnits[] = {1, 1000, 3'600'000, 86'400'000};
  const uint8_t first = input.ReadByte();
  const uint64_t rest = (first & 0x20) != 0 ? input.ReadVLong() : 0;
  return static_cast<int64_t>(ZigZagDecode(rest << 5 | (first & 0x1F)) * kUnits[first >> 6]);
}

std::string ReadStoredNumber(StoredType type, DataInput& input) {
  if (type == StoredType::kInt) return std::to_string(input.ReadZInt());
  if (type == StoredType::kLong) return std::to_string(ReadStoredLong(input));
  if (type == StoredType::kFloat) return fmt::format("{}", ReadStoredFloat(input));
  return fmt::format("{}", ReadStoredDouble(input));
}

}  // namespace

StoredDocument::StoredDocument(std::shared_ptr<StoredChunk> chunk, DocId doc, const FieldInfos& fields)
    : chunk_(std::move(chunk)) {
  uint32_t offset = chunk_->Begin(doc);
  const uint32_t end = chunk_->End(doc);
  for (uint32_t count = chunk_->ValueCount(doc); count > 0; --count) {
    // Room for the longest header and number. The zeros stop a read that passes the document's end.
    char head[32] = {};
    chunk_->Copy(offset, std::min<uint32_t>(20, end - offset), head);
    DataInput input({head, sizeof head}, chunk_->file_name());
    const uint64_t header = input.ReadVLong();
    StoredValue value{fields.Find(static_cast<uint32_t>(header >> kStoredTypeBits)),
                      static_cast<StoredType>(header & ((1 << kStoredTypeBits) - 1))};
    if (value.type <= StoredType::kBytes) {
      value.size = input.ReadVInt();
    } else {
      DataInput number = input;
      ReadStoredNumber(value.type, number);
      value.size = number.position() - input.position();
    }
    value.offset = offset + input.position();
    if (value.field == nullptr || value.type > StoredType::kDouble ||
        uint64_t{value.offset} + value.size > end) {
      chunk_->Fail("a stored document is malformed");
    }
    values_.push_back(value);
    offset = value.offset + value.size;
  }
}

const StoredValue* StoredDocument::Find(std::string_view field) const {
  const auto found = std::find_if(values_.begin(), values_.end(),
                                  [&](const StoredValue& value) { return value.field->name == field; });
  return found == values_.end() ? nullptr : &*found;
}

std::string StoredDocument::Read(const StoredValue& value) {
  std::string bytes = Read(value, 0, value.size);
  if (value.type <= StoredType::kBytes) return bytes;
  DataInput input(bytes, chunk_->file_name());
  return ReadStoredNumber(value.type, input);
}

std::string StoredDocument::Read(const StoredValue& value, size_t from, size_t length) {
  from = std::min<size_t>(from, value.size);
  std::string bytes(std::min(length, value.size - from), '\0');
  chunk_->Copy(value.offset + from, bytes.size(), bytes.data());
  return bytes;
}

StoredFieldsReader::StoredFieldsReader(const SegmentFiles& files, const FieldInfos& fields)
    : fields_(fields) {
  const StringMap& attributes = files.info().attributes;
  const auto mode = attributes.find(kStoredModeAttribute);
  deflated_ = mode != attributes.end() && mode->second == "BEST_COMPRESSION";
  data_ = files.Open(deflated_ ? kStoredDeflateFormat : kStoredLz4Format);
  const DataInput index = files.Open(kStoredIndexFormat);
  DataInput meta = files.Open(kStoredMetaFormat);

  slice_size_ = meta.ReadVInt();
  const uint32_t max_doc = meta.ReadInt();
  const uint32_t shift = meta.ReadInt();
  const uint32_t boundaries = meta.ReadInt();
  if (slice_size_ == 0 || slice_size_ > kMaxSliceSize || max_doc != files.max_doc() ||
      boundaries < (max_doc == 0 ? 1 : 2)) {
    meta.Fail("the stored fields do not fit their segment");
  }
  for (MonotonicInts* sequence : {&first_docs_, &chunk_offsets_}) {
    const uint64_t offset = meta.ReadLong();
    *sequence = MonotonicInts(meta, boundaries, shift);
    sequence->Locate(index.At(offset));
  }
}

std::shared_ptr<StoredChunk> StoredFieldsReader::ChunkOf(DocId doc) const {
  uint64_t low = 0;
  uint64_t high = first_docs_.size() - 1;
  while (high - low > 1) {
    const uint64_t middle = (low + high) / 2;
    (first_docs_[middle] <= doc ? low : high) = middle;
  }
  auto chunk = std::make_shared<StoredChunk>(
      data_.At(chunk_offsets_[low]).Next(chunk_offsets_[low + 1] - chunk_offsets_[low]),
      deflated_ ? Compression::kDeflate : Compression::kLz4, slice_size_);
  if (!chunk->Holds(doc)) chunk->Fail("the index of stored fields leads to the wrong chunk");
  return chunk;
}

}  // namespace nuthatch::shard
