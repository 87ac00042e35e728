#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/error.h"
#include "base/progress.h"
#include "base/strings.h"
#include "indexer/clucene/old_index.h"
#include "indexer/dates.h"
#include "indexer/indexer.h"
#include "indexer/seal/document_writer.h"
#include "indexer/update/index_update.h"

namespace nuthatch::indexer {
namespace {

using shard::FieldKind;

// Where Nutch stored a page's link score.
constexpr std::string_view kOldScoreField = "boost";

// A name that means something else to us gets a prefix.
std::string NameOfOldField(const std::string& field) {
  return field.starts_with('_') ? "old" + field : field;
}

// Whether the field is rebuilt from its values rather than taking its old terms as text.
bool IsRebuilt(std::string_view field) {
  return FixedKind(field).value_or(FieldKind::kText) != FieldKind::kText;
}

// The values of the rebuilt fields, as their terms tell them: Nutch did not store them all.
std::vector<std::vector<Value>> ValuesFromTerms(const OldIndex& old) {
  std::vector<std::vector<Value>> values(old.size());
  for (const std::string& field : old.IndexedFields()) {
    // Nutch cut the host into words.
    if (!IsRebuilt(field) || field == shard::kHostField) continue;
    old.ForEachTerm(field, [&](std::string_view term, const std::vector<uint32_t>& postings) {
      ForEachPosting(postings, [&](uint32_t doc, auto) {
        values[doc].push_back({field, Use::kStoredText, std::string(term)});
      });
    });
  }
  return values;
}

void AddOldValue(Value value, Document& document) {
  const bool is_date = value.field == shard::kDateField;
  const std::optional<int64_t> date = !is_date                   ? std::nullopt
                                      : ParseIsoDate(value.text) ? ParseIsoDate(value.text)
                                                                 : ParseHttpDate(value.text);
  const bool is_second_id = value.field == shard::kIdField && document.Find(shard::kIdField) != nullptr;
  if (!IsRebuilt(value.field)) {
    document.Add(NameOfOldField(value.field), value.use, std::move(value.text));
  } else if (date) {
    document.AddDate(*date);
  } else if (is_date || is_second_id || value.use == Use::kStoredBytes ||
             value.text.size() > kMaxKeywordBytes) {
    document.Add("old_" + value.field, value.use, std::move(value.text));
  } else {
    document.AddStandard(value.field, std::move(value.text));
  }
}

Document DocumentOfOld(std::vector<Value> stored, std::vector<Value> from_terms, uint64_t number) {
  std::erase_if(from_terms, [&](const Value& term) {
    return std::any_of(stored.begin(), stored.end(), [&](const Value& v) { return v.field == term.field; });
  });
  Document document;
  for (Value& value : stored) AddOldValue(std::move(value), document);
  for (Value& value : from_terms) AddOldValue(std::move(value), document);

  const Value* found = document.Find(shard::kUrlField);
  const std::string url = found != nullptr && found->text.size() <= kMaxKeywordBytes ? found->text : "";
  if (document.Find(shard::kHostField) == nullptr) document.AddHostOf(url);
  if (document.Find(shard::kIdField) == nullptr) {
    document.AddStandard(shard::kIdField, url.empty() ? std::to_string(number) : url);
  }
  return document;
}

float OldLinkScore(const Document& document) {
  const Value* boost = document.Find(kOldScoreField);
  return boost == nullptr ? 0 : shard::LinkScoreOf(ParseDouble(boost->text).value_or(0));
}

DraftSegment SealOld(const OldIndex& old, uint64_t first_number, const std::string& directory,
                     shard::Schema& schema) {
  DocumentWriter writer(directory);
  std::vector<std::vector<Value>> from_terms = ValuesFromTerms(old);
  std::vector<float> link_scores;
  Progress progress("index", "documents", old.size());
  for (shard::DocId doc = 0; doc < old.size(); ++doc) {
    const Document document =
        DocumentOfOld(old.StoredValues(doc), std::move(from_terms[doc]), first_number + doc);
    for (const Value& value : document.values) {
      if (IsRebuilt(value.field)) schema.emplace(value.field, FixedKind(value.field).value());
    }
    link_scores.push_back(OldLinkScore(document));
    writer.Add(document, {});
    progress.Add(1);
  }

  std::vector<SealedField> text_fields;
  for (const std::string& field : old.IndexedFields()) {
    if (IsRebuilt(field)) continue;
    text_fields.push_back(old.Seal(field, NameOfOldField(field)));
    schema.emplace(NameOfOldField(field), FieldKind::kText);
  }
  writer.Seal(std::move(text_fields));
  DraftSegment segment = DraftSegment::OpenNew(directory);
  segment.now.link_scores = std::move(link_scores);
  return segment;
}

}  // namespace

IndexReport SealOldIndexes(const std::vector<std::string>& directories, const IndexSettings& settings) {
  for (const std::string& directory : directories) {
    if (IsRemote(directory))
      throw Error(fmt::format("-lucene reads only local disks; copy {} to one", directory));
  }
  const std::deque<OldIndex> old_indexes(directories.begin(), directories.end());
  if (shard::HasManifest(settings.directory)) {
    throw Error(fmt::format("{} is an index already; -lucene makes a new one", settings.directory));
  }
  IndexUpdate update(settings, shard::kForeignAnalyzer);
  update.PlanShards(0);
  IndexDraft draft = update.DraftHere();
  IndexReport report;
  DraftShard segments;
  for (const OldIndex& old : old_indexes) {
    if (old.size() > 0)
      segments.push_back(SealOld(old, report.indexed, draft.MakeScratch(), update.schema()));
    report.indexed += old.size();
  }
  if (update.shards() == 1) {
    draft.shards()[0] = std::move(segments);
  } else {
    draft.Distribute(segments);
  }
  update.Publish(draft, report);
  return report;
}

}  // namespace nuthatch::indexer
