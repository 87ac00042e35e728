#include "indexer/records/record_fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/strings.h"
#include "indexer/dates.h"

namespace nuthatch::indexer {
namespace {

using shard::FieldKind;

constexpr std::string_view kDeleteKey = "_delete";
constexpr std::string_view kOtherContentName = "text";

// As seconds this is the year 5138, and as milliseconds 1973.
constexpr double kLeastMillis = 1e11;
constexpr double kMostMillis = 253'402'300'799'999;

JsonRecord::iterator FindValue(JsonRecord& record, std::string_view name) {
  return std::find_if(record.begin(), record.end(), [&](const JsonValue& v) { return v.name == name; });
}

// A date that cannot be taken for anything else.
std::optional<int64_t> ParseEvidentDate(std::string_view text) {
  if (text.size() > 40) return std::nullopt;
  return text.size() > 20 && text[3] == ',' ? ParseHttpDate(text) : ParseIsoDate(text);
}

// A number is a year, a day such as 20240301, or seconds or milliseconds since 1970.
std::optional<int64_t> ParseDateValue(std::string_view text) {
  const std::optional<double> number = ParseDouble(text);
  if (!number) {
    if (text.size() == 7) return ParseIsoDate(std::string(text) + "-01");
    // Only a named month leaves no doubt about the order of the parts.
    const bool names_month = std::count_if(text.begin(), text.end(), IsAsciiAlpha) >= 3;
    return names_month ? ParseHttpDate(text) : ParseIsoDate(text);
  }
  if (text.size() == 4 && ParseInt(text)) return ParseIsoDate(std::string(text) + "-01-01");
  if (text.size() == 8 && ParseInt(text)) {
    const std::string day = fmt::format("{}-{}-{}", text.substr(0, 4), text.substr(4, 2), text.substr(6));
    if (const std::optional<int64_t> millis = ParseIsoDate(day)) return millis;
  }
  if (std::abs(*number) > kMostMillis) return std::nullopt;
  return std::llround(std::abs(*number) < kLeastMillis ? *number * 1000 : *number);
}

FieldKind GuessKind(const JsonValue& value) {
  if (const std::optional<FieldKind> kind = FixedKind(value.name)) return *kind;
  if (value.type == JsonValue::Type::kNumber) return FieldKind::kNumber;
  if (value.type == JsonValue::Type::kBool) return FieldKind::kKeyword;
  return ParseEvidentDate(Trim(value.text)) ? FieldKind::kDate : FieldKind::kText;
}

int64_t ColumnValue(const JsonValue& value, FieldKind kind) {
  const std::string_view text = Trim(value.text);
  if (kind == FieldKind::kDate) {
    if (const std::optional<int64_t> millis = ParseDateValue(text)) return *millis;
  } else if (const std::optional<double> number = ParseDouble(text)) {
    return shard::EncodeNumber(*number);
  }
  throw DecodeError(fmt::format("\"{}\" is a {} field, and \"{:.40}\" is not {}", value.name, KindName(kind),
                                text, kind == FieldKind::kDate ? "a date such as 2024-03-01" : "a number"));
}

// The content is one value, so that positions lead to places in it.
void JoinContents(JsonRecord& record) {
  const auto first = FindValue(record, shard::kContentField);
  if (first == record.end()) return;
  const auto is_content = [](const JsonValue& value) { return value.name == shard::kContentField; };
  for (auto value = first + 1; value != record.end(); ++value) {
    if (is_content(*value)) first->text.append("\n").append(value->text);
  }
  record.erase(std::remove_if(first + 1, record.end(), is_content), record.end());
}

}  // namespace

std::string FieldNameOf(std::string_view key) {
  key.remove_prefix(std::min(key.find_first_not_of('_'), key.size()));
  std::string lower = ToLowerAscii(key);
  return FixedKind(lower) || lower == kOtherContentName ? lower : std::string(key);
}

bool TidyRecord(JsonRecord& record) {
  const auto deletion = FindValue(record, kDeleteKey);
  const bool deleted = deletion != record.end() && deletion->text == "true";
  const bool has_id = FindValue(record, shard::kIdField) != record.end();
  std::erase_if(record, [](const JsonValue& v) { return v.name == kDeleteKey || Trim(v.text).empty(); });
  for (JsonValue& value : record) {
    if (FixedKind(value.name)) continue;
    value.name = FieldNameOf(value.name);
    if (value.name.empty()) throw DecodeError("a field has no name");
    if (has_id && value.name == shard::kIdField) value.name = "other_id";
  }
  if (FindValue(record, shard::kContentField) == record.end()) {
    for (JsonValue& value : record) {
      if (value.name == kOtherContentName) value.name = shard::kContentField;
    }
  }
  JoinContents(record);

  if (const auto id = FindValue(record, shard::kIdField); id != record.end()) {
    std::rotate(record.begin(), id, id + 1);
  } else if (const auto url = FindValue(record, shard::kUrlField); url != record.end()) {
    record.insert(record.begin(), {std::string(shard::kIdField), url->type, url->text});
  } else {
    throw DecodeError(R"(the record has neither "id" nor "url")");
  }
  if (std::any_of(record.begin() + 1, record.end(),
                  [](const auto& v) { return v.name == shard::kIdField; })) {
    throw DecodeError("the record has several ids");
  }
  if (deleted) record.resize(1);
  return deleted;
}

void AddGuess(std::string_view field, FieldKind kind, shard::Schema& guessed) {
  const auto found = guessed.find(field);
  if (found == guessed.end()) {
    guessed.emplace(field, kind);
  } else if (found->second != kind) {
    found->second = FieldKind::kText;
  }
}

void GuessKinds(const JsonRecord& record, const shard::Schema& known, shard::Schema& guessed) {
  for (const JsonValue& value : record) {
    if (!known.contains(value.name)) AddGuess(value.name, GuessKind(value), guessed);
  }
}

Document DocumentOf(JsonRecord tidy_record, const shard::Schema& schema) {
  Document document;
  document.values.reserve(tidy_record.size() + 1);
  for (JsonValue& value : tidy_record) {
    const FieldKind kind = schema.at(value.name);
    if (kind == FieldKind::kKeyword && value.text.size() > kMaxKeywordBytes) {
      throw DecodeError(fmt::format("\"{}\" is a keyword field, and its value is longer than {} bytes",
                                    value.name, WithCommas(kMaxKeywordBytes)));
    }
    if (UseOf(kind) == Use::kNumber) {
      const int64_t number = ColumnValue(value, kind);
      document.values.push_back({std::move(value.name), Use::kNumber, std::move(value.text), number});
    } else if (kind == FieldKind::kKeyword && FixedKind(value.name)) {
      document.AddStandard(value.name, std::move(value.text));
    } else {
      document.values.push_back({std::move(value.name), UseOf(kind), std::move(value.text)});
    }
  }
  const Value* url = document.Find(shard::kUrlField);
  if (url != nullptr && document.Find(shard::kHostField) == nullptr) document.AddHostOf(url->text);
  return document;
}

}  // namespace nuthatch::indexer
