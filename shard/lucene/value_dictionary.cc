// Values come in blocks of 64. A block is its first value as a string, then, if it has more, a vint size and
// an LZ4 block that may refer back to the first value. In there each value is a byte (low half: the length
// shared with the value before; high half: the length of the rest, less one; 15 means that a vint with the
// excess follows) and the rest.
//
// The metadata: vlong count, int shift, the blocks' offsets as monotonic numbers, int longest value, int
// largest block, offset and length of the blocks and of their offsets. Then comes an index of every 1,024th
// value, which we write for Java and do not use: int shift, monotonic offsets, and two such pairs again.

#include "shard/lucene/value_dictionary.h"

#include <algorithm>

#include "shard/lucene/block_compression.h"

namespace nuthatch::shard {
namespace {

constexpr uint64_t kValuesPerBlock = 64;
constexpr uint32_t kValueIndexShift = 10;
constexpr uint32_t kNibbleMax = 15;

size_t SharedPrefix(std::string_view a, std::string_view b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

void EncodeSuffixes(std::span<const std::string_view> values, DataOutput& output) {
  for (size_t i = 1; i < values.size(); ++i) {
    const uint32_t shared = SharedPrefix(values[i - 1], values[i]);
    const uint32_t extra = values[i].size() - shared - 1;
    output.WriteByte(std::min(shared, kNibbleMax) | std::min(extra, kNibbleMax) << 4);
    if (shared >= kNibbleMax) output.WriteVInt(shared - kNibbleMax);
    if (extra >= kNibbleMax) output.WriteVInt(extra - kNibbleMax);
    output.WriteBytes(values[i].substr(shared));
  }
}

// Records where the bytes from `start` on lie, then appends `offsets` to them and records that too.
void WriteExtents(DataOutput& meta, DataOutput& data, uint64_t start, const BufferOutput& offsets) {
  meta.WriteLong(start);
  meta.WriteLong(data.position() - start);
  meta.WriteLong(data.position());
  meta.WriteLong(offsets.position());
  data.WriteBytes(offsets.bytes());
}

void WriteValueIndex(DataOutput& meta, DataOutput& data, std::span<const std::string_view> values) {
  const uint64_t start = data.position();
  std::vector<uint64_t> offsets{0};
  for (size_t i = 0; i < values.size(); i += size_t{1} << kValueIndexShift) {
    if (i > 0) data.WriteBytes(values[i].substr(0, SharedPrefix(values[i - 1], values[i]) + 1));
    offsets.push_back(data.position() - start);
  }
  BufferOutput packed_offsets;
  meta.WriteInt(kValueIndexShift);
  WriteMonotonic(meta, packed_offsets, offsets);
  WriteExtents(meta, data, start, packed_offsets);
}

}  // namespace

void ValueDictionary::Write(DataOutput& meta, DataOutput& data, std::span<const std::string_view> values) {
  const uint64_t start = data.position();
  std::vector<uint64_t> offsets;
  uint64_t largest_block = 0;
  BufferOutput suffixes;
  for (size_t first = 0; first < values.size(); first += kValuesPerBlock) {
    offsets.push_back(data.position() - start);
    data.WriteString(values[first]);
    suffixes.Clear();
    EncodeSuffixes(values.subspan(first, std::min(kValuesPerBlock, values.size() - first)), suffixes);
    if (suffixes.position() == 0) continue;
    data.WriteVInt(suffixes.position());
    CompressBlock(suffixes.bytes(), data);
    largest_block = std::max(largest_block, suffixes.position());
  }
  size_t longest_value = 0;
  for (const std::string_view value : values) longest_value = std::max(longest_value, value.size());

  BufferOutput packed_offsets;
  meta.WriteVLong(values.size());
  meta.WriteInt(kMonotonicShift);
  WriteMonotonic(meta, packed_offsets, offsets);
  meta.WriteInt(longest_value);
  meta.WriteInt(largest_block);
  WriteExtents(meta, data, start, packed_offsets);
  WriteValueIndex(meta, data, values);
}

ValueDictionary::ValueDictionary(DataInput& meta, const DataInput& data) : size_(meta.ReadVLong()) {
  const uint32_t shift = meta.ReadInt();
  block_offsets_ = MonotonicInts(meta, (size_ + kValuesPerBlock - 1) / kValuesPerBlock, shift);
  meta.ReadInt();
  max_block_size_ = meta.ReadInt();
  const uint64_t start = meta.ReadLong();
  blocks_ = data.At(start).Next(meta.ReadLong());
  block_offsets_.Locate(data.At(meta.ReadLong()));
  meta.ReadLong();

  if (meta.ReadInt() != kValueIndexShift) meta.Fail("a value index has an unknown spacing");
  const MonotonicInts unused_index(meta, 1 + ((size_ + (1 << kValueIndexShift) - 1) >> kValueIndexShift),
                                   shift);
  meta.Skip(4 * sizeof(uint64_t));
}

DataInput ValueDictionary::Block(uint64_t block) const {
  DataInput input = blocks_.At(blocks_.position() + block_offsets_[block]);
  if (block + 1 == block_offsets_.size()) return input;
  return input.Next(block_offsets_[block + 1] - block_offsets_[block]);
}

std::string ValueDictionary::At(uint64_t ordinal) const {
  if (ordinal >= size_) blocks_.Fail("a document refers to a keyword that does not exist");
  Cursor cursor(*this, ordinal / kValuesPerBlock);
  for (uint64_t i = 0; i <= ordinal % kValuesPerBlock; ++i) cursor.Next();
  return std::string(cursor.value());
}

uint64_t ValueDictionary::LowerBound(std::string_view value) const {
  uint64_t low = 0;
  uint64_t high = block_offsets_.size();
  while (high - low > 1) {
    const uint64_t middle = (low + high) / 2;
    (Block(middle).ReadString() <= value ? low : high) = middle;
  }
  for (Cursor cursor(*this, low); cursor.Next();) {
    if (cursor.value() >= value) return cursor.ordinal();
  }
  return size_;
}

std::optional<uint64_t> ValueDictionary::Find(std::string_view value) const {
  const uint64_t ordinal = LowerBound(value);
  if (ordinal == size_ || At(ordinal) != value) return std::nullopt;
  return ordinal;
}

void ValueDictionary::ForEach(const std::function<void(uint64_t, std::string_view)>& visit) const {
  for (Cursor cursor(*this); cursor.Next();) visit(cursor.ordinal(), cursor.value());
}

ValueDictionary::Cursor::Cursor(const ValueDictionary& dictionary, uint64_t block)
    : dictionary_(&dictionary), next_ordinal_(block * kValuesPerBlock) {}

bool ValueDictionary::Cursor::Next() {
  if (next_ordinal_ >= dictionary_->size_) return false;
  const uint64_t ordinal = next_ordinal_++;
  if (ordinal % kValuesPerBlock == 0) {
    packed_ = dictionary_->Block(ordinal / kValuesPerBlock);
    value_ = packed_.ReadString();
    return true;
  }
  if (ordinal % kValuesPerBlock == 1) Unpack();
  const uint8_t lengths = suffixes_.ReadByte();
  size_t shared = lengths & kNibbleMax;
  size_t extra = lengths >> 4;
  if (shared == kNibbleMax) shared += suffixes_.ReadVInt();
  if (extra == kNibbleMax) extra += suffixes_.ReadVInt();
  if (shared > value_.size()) packed_.Fail("a keyword shares more than the one before it has");
  value_.resize(shared);
  value_ += suffixes_.ReadBytes(extra + 1);
  return true;
}

void ValueDictionary::Cursor::Unpack() {
  const uint32_t size = packed_.ReadVInt();
  if (size > dictionary_->max_block_size_) packed_.Fail("a block of keywords is too large");
  unpacked_.resize(size + kDecompressionSlack);
  DecompressBlock(Compression::kLz4, packed_, value_, unpacked_.data(), size);
  suffixes_ = DataInput({unpacked_.data(), size}, packed_.file_name());
}

}  // namespace nuthatch::shard
