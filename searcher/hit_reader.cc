#include "searcher/hit_reader.h"

#include "searcher/query_error.h"
#include "searcher/snippets/highlighter.h"
#include "searcher/snippets/snippet.h"
#include "shard/fields.h"

namespace nuthatch::searcher {

constexpr uint64_t kMostAnswerBytes = 256 << 20;

HitReader::HitReader(const Plan* weighed_plan, bool long_fields)
    : makes_snippets_(weighed_plan != nullptr), long_fields_(long_fields) {
  if (!makes_snippets_) return;
  in_title_ = SoughtIn(*weighed_plan, shard::kTitleField);
  in_content_ = SoughtIn(*weighed_plan, shard::kContentField);
}

Hit HitReader::Read(const shard::SegmentReader& segment, int32_t doc) {
  Hit hit;
  shard::StoredDocument document = segment.Document(doc);
  const bool shows_long = long_fields_ && document.Find(shard::kNoArchiveField) == nullptr;
  for (const shard::StoredValue& value : document.values()) {
    const std::string& name = value.field->name;
    const bool is_long =
        name == shard::kContentField || name == shard::kAnchorField || name == "binaryContent";
    if ((is_long && !shows_long) || value.type == shard::StoredType::kBytes || name.starts_with('_'))
      continue;
    if ((bytes_read_ += value.size) > kMostAnswerBytes) {
      throw QueryError("the hits' fields come to over 256 MiB; ask for fewer");
    }
    if (name == shard::kIdField && hit.id.empty()) {
      hit.id = document.Read(value);
    } else if (name == shard::kUrlField && hit.url.empty()) {
      hit.url = document.Read(value);
    } else if (name == shard::kTitleField && hit.title.text.empty()) {
      hit.title = Highlighted(document.Read(value), in_title_);
    } else {
      hit.fields.push_back({name, document.Read(value)});
    }
  }
  if (hit.id.empty()) hit.id = hit.url;
  if (!makes_snippets_) return hit;

  const shard::FieldTerms* terms = segment.terms().Field(shard::kContentField);
  const bool has_positions = terms != nullptr && terms->has_positions();
  const Passage passage = has_positions ? BestPassage(*terms, doc, in_content_, look_ups_) : Passage{};
  hit.snippet = Highlighted(CutSnippet(document, passage), in_content_);
  return hit;
}

}  // namespace nuthatch::searcher
