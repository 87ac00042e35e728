#include "indexer/field_list.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/clock.h"
#include "base/quoting.h"

namespace nuthatch::indexer {
namespace {

auto FindField(auto& fields, std::string_view name) {
  return std::find_if(fields.begin(), fields.end(), [&](const auto& field) { return field.name == name; });
}

}  // namespace

FieldList FieldList::Of(const Document& document, const shard::Schema& schema) {
  FieldList list;
  for (const Value& value : document.values) {
    const auto kind = schema.find(value.field);
    if (kind == schema.end()) continue;
    list.Add(value.field,
             value.use == Use::kNumber ? NumberItem(value.number, kind->second) : Item{value.text});
  }
  return list;
}

FieldList::Item FieldList::NumberItem(int64_t code, shard::FieldKind kind) {
  if (kind == shard::FieldKind::kNumber) return {fmt::format("{}", shard::DecodeNumber(code)), true};
  const int64_t millis = (code % 1000 + 1000) % 1000;
  return {FormatUtcTime(code - millis, "%04Y-%m-%dT%H:%M:%S") +
          (millis == 0 ? "Z" : fmt::format(".{:03}Z", millis))};
}

std::vector<FieldList::Item> FieldList::Get(std::string_view name) const {
  const auto field = FindField(fields_, name);
  return field == fields_.end() ? std::vector<Item>() : field->items;
}

void FieldList::Add(std::string_view name, Item item) {
  if (item.text.empty()) return;
  const auto field = FindField(fields_, name);
  (field == fields_.end() ? fields_.emplace_back(Field{std::string(name)}) : *field)
      .items.push_back(std::move(item));
}

std::vector<FieldList::Item> FieldList::Take(std::string_view name) {
  const auto field = FindField(fields_, name);
  if (field == fields_.end()) return {};
  std::vector<Item> items = std::move(field->items);
  fields_.erase(field);
  return items;
}

std::string FieldList::Json() const {
  const auto json_of = [](const Item& item) { return item.is_number ? item.text : JsonString(item.text); };
  std::string json = "{";
  for (const auto& [name, items] : fields_) {
    if (json.size() > 1) json += ',';
    AppendJsonString(name, json);
    json += ':';
    json += items.size() == 1 && name != shard::kAnchorField ? json_of(items[0]) : JsonArray(items, json_of);
  }
  return json += '}';
}

}  // namespace nuthatch::indexer
