// A .fnm file holds a vint count and, for each field: name, vint number, byte flags, byte index options,
// byte doc values type, byte skip index, long doc values generation, attributes, vint point dimensions (and
// two more vints unless 0), vint vector dimension, byte vector encoding, byte vector similarity.

#include "shard/lucene/field_infos.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"

namespace nuthatch::shard {
namespace {

constexpr FileFormat kFieldInfosFormat{"fnm", "Lucene94FieldInfos", 2, true};
constexpr uint8_t kOmitNormsFlag = 0x2;
constexpr uint8_t kPayloadsFlag = 0x4;
constexpr uint8_t kFloatVectors = 1;  // What Lucene records for a field without vectors.

// A pair of attributes names the format and file suffix of a field's postings, or of its doc values.
struct PerFieldFormat {
  std::string format_key;
  std::string suffix_key;
  std::string_view file_suffix;

  void Declare(StringMap& attributes) const {
    const size_t cut = file_suffix.find('_');
    attributes[format_key] = file_suffix.substr(0, cut);
    attributes[suffix_key] = file_suffix.substr(cut + 1);
  }

  void Check(const DataInput& input, const FieldInfo& field, StringMap& attributes) const {
    if (!attributes.contains(format_key)) return;
    const std::string found = attributes[format_key] + "_" + attributes[suffix_key];
    if (found == file_suffix) return;
    throw Error(fmt::format("{}: field \"{}\" has the unsupported format {}; expected {}", input.file_name(),
                            Printable(field.name), Printable(found), file_suffix));
  }
};

PerFieldFormat PostingsFormat() {
  return {"PerFieldPostingsFormat.format", "PerFieldPostingsFormat.suffix", kPostingsSuffix};
}

PerFieldFormat DocValuesFormat() {
  return {"PerFieldDocValuesFormat.format", "PerFieldDocValuesFormat.suffix", kDocValuesSuffix};
}

FieldInfo ReadFieldInfo(DataInput& input) {
  FieldInfo field{std::string(input.ReadString()), input.ReadVInt()};
  const uint8_t flags = input.ReadByte();
  field.omit_norms = (flags & kOmitNormsFlag) != 0;
  field.has_payloads = (flags & kPayloadsFlag) != 0;
  field.index_options = IndexOptions{input.ReadByte()};
  field.doc_values = DocValuesType{input.ReadByte()};
  if (field.index_options > IndexOptions::kOffsets || field.doc_values > DocValuesType::kSortedNumeric) {
    input.Fail("a field has unknown options");
  }
  field.has_skip_index = input.ReadByte() != 0;
  input.ReadLong();
  StringMap attributes = input.ReadStringMap();
  PostingsFormat().Check(input, field, attributes);
  DocValuesFormat().Check(input, field, attributes);
  if (input.ReadVInt() != 0) {
    input.ReadVInt();
    input.ReadVInt();
  }
  input.ReadVInt();
  input.Skip(2);
  return field;
}

void WriteFieldInfo(DataOutput& output, const FieldInfo& field) {
  output.WriteString(field.name);
  output.WriteVInt(field.number);
  output.WriteByte(field.indexed() && field.omit_norms ? kOmitNormsFlag : 0);
  output.WriteByte(static_cast<uint8_t>(field.index_options));
  output.WriteByte(static_cast<uint8_t>(field.doc_values));
  output.WriteByte(0);
  output.WriteLong(UINT64_MAX);
  StringMap attributes;
  if (field.indexed()) PostingsFormat().Declare(attributes);
  if (field.doc_values != DocValuesType::kNone) DocValuesFormat().Declare(attributes);
  output.WriteStringMap(attributes);
  output.WriteVInt(0);
  output.WriteVInt(0);
  output.WriteByte(kFloatVectors);
  output.WriteByte(0);
}

}  // namespace

FieldInfos::FieldInfos(std::vector<FieldInfo> fields) : fields_(std::move(fields)) {
  std::sort(fields_.begin(), fields_.end(),
            [](const FieldInfo& a, const FieldInfo& b) { return a.number < b.number; });
}

FieldInfos FieldInfos::Read(const SegmentFiles& files) {
  DataInput input = files.Open(kFieldInfosFormat);
  std::vector<FieldInfo> fields;
  for (uint32_t count = input.ReadVInt(); count > 0; --count) fields.push_back(ReadFieldInfo(input));
  return FieldInfos(std::move(fields));
}

void FieldInfos::Write(NewSegment& segment) const {
  const auto output = segment.Create(kFieldInfosFormat);
  output->WriteVInt(fields_.size());
  for (const FieldInfo& field : fields_) WriteFieldInfo(*output, field);
  output->Finish();
}

const FieldInfo* FieldInfos::Find(std::string_view name) const {
  const auto found = std::find_if(fields_.begin(), fields_.end(),
                                  [&](const FieldInfo& field) { return field.name == name; });
  return found == fields_.end() ? nullptr : &*found;
}

const FieldInfo* FieldInfos::ReadReference(DataInput& input) const {
  const uint32_t number = input.ReadInt();
  const FieldInfo* field = Find(number);
  if (field == nullptr && number != kEndOfFields) input.Fail("the segment has no such field");
  return field;
}

const FieldInfo* FieldInfos::Find(uint32_t number) const {
  const auto found = std::partition_point(fields_.begin(), fields_.end(),
                                          [&](const FieldInfo& field) { return field.number < number; });
  return found == fields_.end() || found->number != number ? nullptr : &*found;
}

}  // namespace nuthatch::shard
