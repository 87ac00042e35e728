// For each field the .nvm file holds: int field number, a DocSet::Location, int document count, byte width
// and a long, which is the one norm of all documents if the width is 0, or else the offset of the norms in
// the .nvd file. A field number of -1 ends it.

#include "shard/lucene/norms.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <mutex>
#include <vector>

#include "base/error.h"
#include "base/strings.h"
#include "shard/lucene/doc_set.h"

namespace nuthatch::shard {
namespace {

constexpr FileFormat kNormsMetaFormat{"nvm", "Lucene90NormsMetadata", 0, true};
constexpr FileFormat kNormsDataFormat{"nvd", "Lucene90NormsData"};

}  // namespace

struct NormsReader::Column {
  DataInput data;
  DocSet::Location location;
  uint32_t count = 0;
  const uint8_t* stored = nullptr;  // Null if all norms equal `constant`.
  uint8_t constant = 0;
  std::once_flag expansion;
  std::vector<uint8_t> expanded;

  void Expand(uint32_t max_doc) {
    const DocSet docs(data, location, max_doc);
    if (docs.size() != count) data.Fail("a field's norms and documents differ in number");
    expanded.resize(max_doc + kFooterSize);
    for (DocId doc = 0; doc < max_doc; ++doc) {
      if (docs.Has(doc)) expanded[doc] = stored == nullptr ? constant : stored[docs.Rank(doc)];
    }
  }
};

NormsReader::NormsReader(const SegmentFiles& files, const FieldInfos& fields) : max_doc_(files.max_doc()) {
  if (std::none_of(fields.begin(), fields.end(), std::mem_fn(&FieldInfo::has_norms))) return;
  DataInput meta = files.Open(kNormsMetaFormat);
  const DataInput data = files.Open(kNormsDataFormat);
  while (const FieldInfo* field = fields.ReadReference(meta)) {
    auto column = std::make_unique<Column>();
    column->data = data;
    column->location = DocSet::Location::Read(meta);
    column->count = meta.ReadInt();
    const uint8_t width = meta.ReadByte();
    if (width > 1) {
      throw Error(fmt::format("{}: field \"{}\" has norms of {} bytes, which BM25 does not make",
                              meta.file_name(), Printable(field->name), width));
    }
    if (width == 0) {
      column->constant = meta.ReadLong();
    } else {
      column->stored = data.At(meta.ReadLong()).Take(column->count);
    }
    columns_[field->number] = std::move(column);
  }
}

NormsReader::~NormsReader() = default;

std::span<const uint8_t> NormsReader::Get(const FieldInfo& field) const {
  const auto found = columns_.find(field.number);
  if (found == columns_.end()) return {};
  Column& column = *found->second;
  if (column.stored != nullptr && column.count == max_doc_) return {column.stored, max_doc_};
  std::call_once(column.expansion, [&] { column.Expand(max_doc_); });
  return {column.expanded.data(), max_doc_};
}

void NormsWriter::Add(const FieldInfo& field, std::span<const uint8_t> norms) {
  if (!meta_) {
    meta_ = segment_.Create(kNormsMetaFormat);
    data_ = segment_.Create(kNormsDataFormat);
  }
  meta_->WriteInt(field.number);
  DocSet::WriteFull(*meta_);
  meta_->WriteInt(norms.size());
  meta_->WriteByte(1);
  meta_->WriteLong(data_->position());
  data_->WriteBytes(norms.data(), norms.size());
}

void NormsWriter::Finish() {
  if (!meta_) return;
  meta_->WriteInt(kEndOfFields);
  meta_->Finish();
  data_->Finish();
}

}  // namespace nuthatch::shard
