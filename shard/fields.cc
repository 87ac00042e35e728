#include "shard/fields.h"

#include <algorithm>
#include <array>

namespace nuthatch::shard {
namespace {

constexpr std::array<std::string_view, 4> kKindNames{"text", "keyword", "number", "date"};

}  // namespace

std::string_view KindName(FieldKind kind) { return kKindNames[static_cast<size_t>(kind)]; }

std::optional<FieldKind> KindNamed(std::string_view name) {
  const auto* const found = std::find(kKindNames.begin(), kKindNames.end(), name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<FieldKind>(found - kKindNames.begin());
}

std::optional<FieldKind> StandardKind(std::string_view field) {
  if (field == kIdField || field == kHostField || field == kTypeField || field == kLangField) {
    return FieldKind::kKeyword;
  }
  if (field == kUrlField || field == kTitleField || field == kAnchorField || field == kContentField) {
    return FieldKind::kText;
  }
  if (field == kDateField) return FieldKind::kDate;
  return std::nullopt;
}

}  // namespace nuthatch::shard
