#include "indexer/document.h"

#include <xxhash.h>

#include <algorithm>

#include "base/clock.h"
#include "base/strings.h"
#include "crawler/parse/media_type.h"
#include "crawler/url/url.h"

namespace nuthatch::indexer {
namespace {

constexpr size_t kValueOverheadBytes = 16;
constexpr size_t kMaxHostBytes = 255;

bool IsAddress(std::string_view host) {
  return host.starts_with('[') || host.find_first_not_of("0123456789.") == std::string_view::npos;
}

void AddSiteTerms(std::string_view host, Document& document) {
  document.Add(shard::kSiteTermsField, Use::kFilterTerm, std::string(host));
  if (IsAddress(host) || host.size() > kMaxHostBytes) return;
  for (size_t dot = host.find('.'); dot != std::string_view::npos; dot = host.find('.', dot + 1)) {
    document.Add(shard::kSiteTermsField, Use::kFilterTerm, std::string(host.substr(dot + 1)));
  }
}

void AddTypeTerms(std::string_view type, Document& document) {
  document.Add(shard::kTypeTermsField, Use::kFilterTerm, std::string(type));
  const size_t slash = type.find('/');
  if (slash == std::string_view::npos) return;
  document.Add(shard::kTypeTermsField, Use::kFilterTerm, std::string(type.substr(0, slash)));
  document.Add(shard::kTypeTermsField, Use::kFilterTerm, std::string(type.substr(slash + 1)));
  for (const std::string extension :
       {"doc", "docx", "xlsx", "pptx", "odt", "ods", "odp", "odg", "md", "txt"}) {
    if (MediaTypeOfName('.' + extension) == type)
      document.Add(shard::kTypeTermsField, Use::kFilterTerm, extension);
  }
}

}  // namespace

Use UseOf(shard::FieldKind kind) {
  if (kind == shard::FieldKind::kText) return Use::kText;
  return kind == shard::FieldKind::kKeyword ? Use::kKeyword : Use::kNumber;
}

std::optional<shard::FieldKind> FixedKind(std::string_view field) {
  return field == kSiteField ? shard::FieldKind::kKeyword : shard::StandardKind(field);
}

void Document::Add(std::string_view field, Use use, std::string text) {
  if (!text.empty()) values.push_back({std::string(field), use, std::move(text)});
}

void Document::AddStandard(std::string_view field, std::string text) {
  if (field == shard::kHostField || field == shard::kLangField) text = ToLowerAscii(text);
  if (field == shard::kHostField || field == kSiteField) AddSiteTerms(ToLowerAscii(text), *this);
  if (field == shard::kTypeField) AddTypeTerms(ToLowerAscii(text), *this);
  Add(field, UseOf(FixedKind(field).value()), std::move(text));
}

void Document::AddHostOf(std::string_view url) {
  std::string normal(url);
  if (NormalizeUrl(normal) && HostOf(normal).size() <= kMaxHostBytes) {
    AddStandard(shard::kHostField, std::string(HostOf(normal)));
  }
}

void Document::AddDate(int64_t millis, std::string_view field) {
  values.push_back({std::string(field), Use::kNumber, FormatUtcTime(millis, "%04Y-%m-%dT%H:%M:%SZ"), millis});
}

void Document::AddHidden(std::string_view field, int64_t number) {
  values.push_back({std::string(field), Use::kHiddenNumber, {}, number});
}

const Value* Document::Find(std::string_view field) const {
  const auto found =
      std::find_if(values.begin(), values.end(), [&](const Value& value) { return value.field == field; });
  return found == values.end() ? nullptr : &*found;
}

int64_t Document::Fingerprint() const {
  uint64_t hash = 0;
  for (const Value& value : values) {
    hash = XXH3_64bits_withSeed(value.field.data(), value.field.size(), hash);
    hash = XXH3_64bits_withSeed(value.text.data(), value.text.size(), hash);
  }
  return static_cast<int64_t>(hash);
}

size_t Document::Weight() const {
  size_t bytes = 0;
  for (const Value& value : values) bytes += value.text.size() + kValueOverheadBytes;
  return bytes;
}

}  // namespace nuthatch::indexer
