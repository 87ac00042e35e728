#include "indexer/writers/engine_document.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <cmath>

#include "base/strings.h"
#include "crawler/url/host.h"
#include "crawler/url/url.h"

namespace nuthatch::indexer {
namespace {

using Item = FieldList::Item;

FieldList StoredFields(const shard::SegmentReader& segment, shard::DocId doc, const shard::Schema& schema) {
  FieldList list;
  shard::StoredDocument stored = segment.Document(doc);
  for (const shard::StoredValue& value : stored.values()) {
    const std::string& name = value.field->name;
    if (name == shard::kNoArchiveField) list.Add("cache", {stored.Read(value)});
    if (name.starts_with('_') || value.type == shard::StoredType::kBytes) continue;
    const shard::NumericColumn* column = segment.Numbers(name);
    if (column == nullptr) {
      list.Add(name, {stored.Read(value)});
    } else if (list.Get(name).empty()) {
      for (auto [at, end] = column->ValuesOf(doc); at < end; ++at) {
        list.Add(name, FieldList::NumberItem(column->ValueAt(at), schema.at(name)));
      }
    }
  }
  return list;
}

// Nutch has one field for all of a page's text.
void JoinTexts(FieldList& list) {
  std::vector<std::string> texts;
  for (const std::string_view name : {shard::kContentField, shard::kBoilerplateField}) {
    for (Item& item : list.Take(name)) texts.push_back(std::move(item.text));
  }
  list.Add(shard::kContentField, {Join(texts, "\n")});
}

// Never a whole number, or an engine that guesses types would cut every later boost down to one.
Item BoostItem(double score, double power) {
  const std::string text = fmt::format("{}", static_cast<float>(std::pow(score, power)));
  return {text.find_first_of(".e") == std::string::npos ? text + ".0" : text, true};
}

void ApplyMapping(const FieldMapping& mapping, FieldList& list) {
  const bool copies = mapping.action == FieldMapping::Action::kCopy;
  const std::vector<Item> items = copies ? list.Get(mapping.source) : list.Take(mapping.source);
  if (mapping.action == FieldMapping::Action::kRemove) return;
  for (const std::string& target : mapping.targets) {
    if (copies && target == mapping.source) continue;
    for (const Item& item : items) list.Add(target, item);
    if (!copies) break;
  }
}

}  // namespace

FieldList EngineDocument(const shard::SegmentReader& segment, const shard::Schema& schema,
                         std::string_view id, const PageEntry& entry, const Writer& writer) {
  FieldList list = StoredFields(segment, entry.doc, schema);
  JoinTexts(list);
  for (const std::string& name : writer.unsent_fields) list.Take(name);
  for (const Item& type : list.Get(shard::kTypeField)) {
    if (!type.text.contains('/')) continue;
    for (const std::string_view half : Split(type.text, '/'))
      list.Add(shard::kTypeField, {std::string(half)});
  }

  // index.command may have given these already.
  const auto add_unless_there = [&list](std::string_view name, Item item) {
    if (list.Get(name).empty()) list.Add(name, std::move(item));
  };
  add_unless_there("tstamp", FieldList::NumberItem(entry.fetched, shard::FieldKind::kDate));
  add_unless_there("boost", BoostItem(entry.score, writer.score_power));
  if (!writer.weight_field.empty()) add_unless_there(writer.weight_field, list.Get("boost")[0]);
  if (writer.adds_domain) add_unless_there("domain", {std::string(RegisteredDomainOf(HostOf(id)))});
  if (entry.notes) {
    add_unless_there("segment", {entry.notes->segment_name});
    add_unless_there("digest", {entry.notes->content_digest});
  }
  for (const FieldMapping& mapping : writer.mappings) ApplyMapping(mapping, list);
  return list;
}

int64_t ShapeOfDocuments(const Writer& writer) {
  std::string text = fmt::format("{} {} {}", writer.weight_field, writer.adds_domain, writer.score_power);
  for (const std::string& name : writer.unsent_fields) text += ' ' + name;
  for (const auto& [action, source, targets] : writer.mappings) {
    text += fmt::format("\n{} {} {}", static_cast<int>(action), source, Join(targets, ","));
  }
  return static_cast<int64_t>(XXH3_64bits(text.data(), text.size()));
}

}  // namespace nuthatch::indexer
