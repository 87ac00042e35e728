#include "crawler/parse/html/field_selectors.h"

#include <algorithm>

#include "base/config.h"
#include "base/strings.h"
#include "crawler/parse/html/references.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxSelectorSteps = 32;
constexpr size_t kMaxFieldValues = 100;
constexpr size_t kMaxFieldValueBytes = 16 << 10;

}  // namespace

std::vector<FieldSelector> ReadFieldSelectors(const Config& config) {
  std::vector<FieldSelector> selectors;
  for (const auto& [property, value] : config.Entries(kFieldPropertyPrefix)) {
    if (!config.Has(property)) continue;
    const std::optional<std::vector<CssSelector>> list = ParseSelectors(value);
    const auto is_too_long = [](const CssSelector& one) { return one.steps.size() > kMaxSelectorSteps; };
    if (!list || std::any_of(list->begin(), list->end(), is_too_long)) {
      config.Reject(property,
                    "a selector of tags, classes, ids and attributes, such as div.offer .price or "
                    "a[rel=author]@href");
    }
    for (const CssSelector& one : *list)
      selectors.push_back({property.substr(kFieldPropertyPrefix.size()), one});
  }
  return selectors;
}

bool FieldMatcher::Notes(const TagScanner& scanner, ElementId id) {
  bool noted = false;
  for (size_t i = 0; i < selectors_.size(); ++i) {
    const auto& [steps, attribute] = selectors_[i].selector;
    Match match;
    for (size_t step = 0; step < steps.size(); ++step) {
      if (steps[step].Matches(scanner)) match.steps |= 1U << step;
    }
    if (match.steps == 0) continue;
    if (!attribute.empty() || EqualsIgnoreCase(scanner.text(), "meta")) {
      match.attribute = DecodeAttribute(scanner.ValueOf(attribute.empty() ? "content" : attribute));
    }
    matches_.emplace(std::pair(id, i), std::move(match));
    noted = true;
  }
  return noted;
}

bool FieldMatcher::LiesWithinSteps(const Elements& elements, ElementId id, size_t selector) const {
  size_t steps_left = selectors_[selector].selector.steps.size() - 1;
  for (; steps_left > 0 && elements[id].parent < id; id = elements[id].parent) {
    const auto around = matches_.find({elements[id].parent, selector});
    if (around != matches_.end() && (around->second.steps >> (steps_left - 1) & 1) != 0) --steps_left;
  }
  return steps_left == 0;
}

void FieldMatcher::Finish(const Elements& elements, Page& page) const {
  std::map<std::string_view, std::vector<std::string>> values;
  for (const auto& [key, match] : matches_) {
    const auto [id, selector] = key;
    const FieldSelector& wanted = selectors_[selector];
    std::vector<std::string>& known = values[wanted.field];
    const bool fits_last_step = (match.steps >> (wanted.selector.steps.size() - 1)) != 0;
    if (!fits_last_step || known.size() == kMaxFieldValues || !LiesWithinSteps(elements, id, selector))
      continue;
    std::string value =
        AsPhrase(match.attribute ? *match.attribute : elements[id].text.In(page.text), kMaxFieldValueBytes);
    if (value.empty() || std::ranges::contains(known, value)) continue;
    page.fields.emplace_back(wanted.field, value);
    known.push_back(std::move(value));
  }
}

}  // namespace nuthatch
