#include "shard/lucene/doc_values.h"

#include <algorithm>
#include <mutex>

#include "shard/lucene/doc_values_format.h"

namespace nuthatch::shard {
namespace {

constexpr size_t kSkipIndexMetaBytes = 40;
constexpr int32_t kMaxTableSize = 256;

MonotonicInts ReadStarts(DataInput& meta, const DataInput& data, uint64_t documents) {
  const uint64_t offset = meta.ReadLong();
  const uint32_t shift = meta.ReadVInt();
  MonotonicInts starts(meta, documents + 1, shift);
  starts.Locate(data.At(offset));
  meta.ReadLong();
  return starts;
}

void SkipBinaryEntry(DataInput& meta, const DataInput& data) {
  meta.Skip(2 * sizeof(uint64_t));
  DocSet::Location::Read(meta);
  const uint32_t documents = meta.ReadInt();
  const auto shortest = static_cast<int32_t>(meta.ReadInt());
  const auto longest = static_cast<int32_t>(meta.ReadInt());
  if (shortest < longest) ReadStarts(meta, data, documents);
}

}  // namespace

// A column's description is read when the segment opens; whatever touches the data file waits for Prepare.
struct DocValuesReader::Entry {
  KeywordColumn column;
  DocSet::Location docs;
  bool in_blocks = false;
  int width = 0;
  uint64_t base = 0;
  uint64_t offset = 0;
  std::once_flag preparation;

  void Describe(DataInput& meta, const DataInput& data, DocValuesType type);
  void DescribeNumbers(DataInput& meta);
  void Prepare(const DataInput& data, uint32_t max_doc);
};

void DocValuesReader::Entry::Describe(DataInput& meta, const DataInput& data, DocValuesType type) {
  const bool may_have_several =
      type == DocValuesType::kSortedNumeric || (type == DocValuesType::kSortedSet && meta.ReadByte() != 0);
  DescribeNumbers(meta);
  if (may_have_several) {
    const uint32_t documents = meta.ReadInt();
    if (documents != column.ordinals.value_count_)
      column.ordinals.starts_ = ReadStarts(meta, data, documents);
  }
  if (type == DocValuesType::kSorted || type == DocValuesType::kSortedSet) {
    column.dictionary = ValueDictionary(meta, data);
  }
}

void DocValuesReader::Entry::DescribeNumbers(DataInput& meta) {
  NumericColumn& numbers = column.ordinals;
  docs = DocSet::Location::Read(meta);
  numbers.value_count_ = meta.ReadLong();
  const auto table_size = static_cast<int32_t>(meta.ReadInt());
  if (table_size > kMaxTableSize || table_size < -32) meta.Fail("a column has an impossible table size");
  if (table_size >= 0) numbers.table_.resize(kMaxTableSize);
  for (int32_t i = 0; i < table_size; ++i) numbers.table_[i] = meta.ReadLong();
  in_blocks = table_size < -1;
  if (in_blocks) numbers.block_shift_ = -2 - table_size;
  width = meta.ReadByte();
  base = meta.ReadLong();
  numbers.multiplier_ = meta.ReadLong();
  offset = meta.ReadLong();
  meta.Skip(2 * sizeof(uint64_t));
}

void DocValuesReader::Entry::Prepare(const DataInput& data, uint32_t max_doc) {
  NumericColumn& numbers = column.ordinals;
  DataInput values = data.At(offset);
  numbers.data_ = values;
  numbers.docs_ = DocSet(data, docs, max_doc);
  if (numbers.docs_.size() != (numbers.multi_valued() ? numbers.starts_.size() - 1 : numbers.value_count_)) {
    values.Fail("a column's values and documents differ in number");
  }
  numbers.blocks_.clear();
  if (!in_blocks) {
    numbers.blocks_.push_back({base, PackedInts(values, numbers.value_count_, width)});
    return;
  }
  // Each block is: byte width, long base, and unless the width is 0, int size and the packed values.
  const uint64_t block_size = uint64_t{1} << numbers.block_shift_;
  for (uint64_t first = 0; first < numbers.value_count_; first += block_size) {
    const int block_width = values.ReadByte();
    const uint64_t block_base = values.ReadLong();
    const DataInput packed = values.Next(block_width == 0 ? 0 : values.ReadInt());
    numbers.blocks_.push_back(
        {block_base, PackedInts(packed, std::min(block_size, numbers.value_count_ - first), block_width)});
  }
}

NumericColumn::Range NumericColumn::RangeAt(uint64_t rank) const {
  const Range range{starts_[rank], starts_[rank + 1]};
  if (range.begin > range.end || range.end > value_count_)
    data_.Fail("a document's values lie outside their column");
  return range;
}

DocValuesReader::DocValuesReader(const SegmentFiles& files, const FieldInfos& fields)
    : max_doc_(files.max_doc()) {
  if (!files.Has(kDocValuesMetaFormat, kDocValuesSuffix)) return;
  DataInput meta = files.Open(kDocValuesMetaFormat, kDocValuesSuffix);
  data_ = files.Open(kDocValuesDataFormat, kDocValuesSuffix);
  while (const FieldInfo* field = fields.ReadReference(meta)) {
    if (meta.ReadByte() != DocValuesTypeByte(field->doc_values))
      meta.Fail("a column is not of its field's type");
    if (field->has_skip_index) meta.Skip(kSkipIndexMetaBytes);
    if (field->doc_values == DocValuesType::kBinary) {
      SkipBinaryEntry(meta, data_);
    } else {
      (entries_[field->number] = std::make_unique<Entry>())->Describe(meta, data_, field->doc_values);
    }
  }
}

DocValuesReader::~DocValuesReader() = default;

const KeywordColumn* DocValuesReader::Load(const FieldInfo& field) const {
  const auto found = entries_.find(field.number);
  if (found == entries_.end()) return nullptr;
  Entry& entry = *found->second;
  std::call_once(entry.preparation, [&] { entry.Prepare(data_, max_doc_); });
  return &entry.column;
}

const NumericColumn* DocValuesReader::Numbers(const FieldInfo& field) const {
  const KeywordColumn* column = field.has_numbers() ? Load(field) : nullptr;
  return column == nullptr ? nullptr : &column->ordinals;
}

const KeywordColumn* DocValuesReader::Keywords(const FieldInfo& field) const {
  return field.has_keywords() ? Load(field) : nullptr;
}

}  // namespace nuthatch::shard
