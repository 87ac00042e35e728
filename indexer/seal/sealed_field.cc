#include "indexer/seal/sealed_field.h"

#include <algorithm>
#include <array>

#include "shard/fields.h"
#include "shard/lucene/doc_values_writer.h"
#include "shard/lucene/norms.h"
#include "shard/lucene/terms_writer.h"

namespace nuthatch::indexer {

void SealFields(std::vector<SealedField> fields, shard::NewSegment& segment) {
  std::sort(fields.begin(), fields.end(),
            [](const SealedField& a, const SealedField& b) { return a.info.name < b.info.name; });
  std::vector<shard::FieldInfo> list;
  list.reserve(fields.size());
  for (const SealedField& field : fields) list.push_back(field.info);
  const shard::FieldInfos infos(std::move(list));

  shard::NormsWriter norms(segment);
  shard::TermsWriter terms(segment, infos);
  shard::DocValuesWriter columns(segment);
  for (SealedField& each : fields) {
    SealedField field = std::move(each);  // Frees what it holds as soon as it is written.
    if (field.info.has_norms()) {
      field.norms.resize(segment.max_doc());
      norms.Add(field.info, field.norms);
    }
    if (field.info.indexed()) {
      terms.StartField(field.info, field.norms);
      field.write_terms(terms);
      terms.FinishField();
    }
    if (field.info.doc_values != shard::DocValuesType::kNone) field.write_column(field.info, columns);
  }
  norms.Finish();
  terms.Finish();
  columns.Finish();
  infos.Write(segment);
  segment.Finish();
}

uint32_t FieldNumbers::Assign(std::string_view field) {
  static constexpr std::array kNumbered{
      shard::kIdField,   shard::kUrlField,  shard::kHostField, shard::kTitleField,   shard::kAnchorField,
      shard::kDateField, shard::kTypeField, shard::kLangField, shard::kContentField, shard::kMarksField};
  const auto* const found = std::find(kNumbered.begin(), kNumbered.end(), field);
  return found != kNumbered.end() ? found - kNumbered.begin() : kNumbered.size() + other_fields_++;
}

}  // namespace nuthatch::indexer
