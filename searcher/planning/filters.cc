#include "searcher/planning/filters.h"

#include <unicode/uidna.h>

#include "base/strings.h"
#include "searcher/planning/query_words.h"
#include "searcher/planning/value_ranges.h"

namespace nuthatch::searcher {
namespace {

// The host as URLs spell it, in Punycode; as it was if it is no host name.
std::string AsciiHost(std::string_view host) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUIDNAPointer idna(uidna_openUTS46(UIDNA_NONTRANSITIONAL_TO_ASCII, &status));
  UIDNAInfo info = UIDNA_INFO_INITIALIZER;
  char ascii[256];
  const int32_t length = uidna_nameToASCII_UTF8(
      idna.getAlias(), host.data(), static_cast<int32_t>(host.size()), ascii, sizeof ascii, &info, &status);
  return U_SUCCESS(status) ? std::string(ascii, length) : std::string(host);
}

// People paste whole URLs after site:. The host selects the site, and a path narrows it.
Plan PlanSite(std::string_view value) {
  if (const size_t scheme = value.find("://"); scheme != std::string_view::npos)
    value.remove_prefix(scheme + 3);
  if (value.starts_with('.')) value.remove_prefix(1);
  const size_t slash = std::min(value.find('/'), value.size());
  const size_t colon = value.starts_with('[') ? value.find("]:") + 1 : value.find(':');
  const std::string_view host = value.substr(0, colon > 0 ? std::min(colon, slash) : slash);
  Plan site{TermSetPlan{std::string(shard::kSiteTermsField), {AsciiHost(host), ToLowerAscii(value)}}};
  if (AnalyzeQueryText(value.substr(slash)).phrase.empty()) return site;

  const std::string address = AsciiHost(host) + std::string(value.substr(host.size()));
  Plan path{PhrasePlan{std::string(shard::kUrlField), AnalyzeQueryText(address).phrase}};
  return {BooleanPlan{.must = {std::move(site)}, .filter = {std::move(path)}}};
}

std::string FieldWithTerms(const std::string& field) {
  if (field == kSiteField) return std::string(shard::kSiteTermsField);
  return field == shard::kTypeField ? std::string(shard::kTypeTermsField) : field;
}

Plan PlanKeyword(const std::string& field, const std::string& value, Expander& expander) {
  if (field == kSiteField) return PlanSite(value);
  TermSetPlan set{FieldWithTerms(field), {value, ToLowerAscii(value)}};
  if (field == shard::kLangField) {
    const std::string language = ToLowerAscii(value.substr(0, value.find_first_of("-_")));
    set.terms.push_back(language);
    // A record's own tag may name a region too.
    for (const std::string& tag : expander.Within(field, {language + '-', language + '`'}).terms) {
      const bool fits = language.size() == value.size()
                            ? tag[language.size()] == '-' || tag[language.size()] == '_'
                            : EqualsIgnoreCase(tag, value);
      if (fits) set.terms.push_back(tag);
    }
  }
  return {std::move(set)};
}

}  // namespace

std::optional<shard::FieldKind> KindOf(std::string_view field, const shard::Schema& schema) {
  if (field == kSiteField) return shard::FieldKind::kKeyword;
  const auto entry = schema.find(field);
  return entry != schema.end() ? entry->second : shard::StandardKind(field);
}

std::string DateFieldOf(const shard::Schema& schema) {
  std::vector<std::string> dates;
  for (const auto& [name, kind] : schema) {
    if (kind == shard::FieldKind::kDate) dates.push_back(name);
  }
  return dates.size() == 1 ? dates[0] : std::string(shard::kDateField);
}

std::optional<std::string> ResolveField(std::string_view name, const shard::Schema& schema) {
  if (schema.contains(name)) return std::string(name);
  for (const auto& [field, kind] : schema) {
    if (EqualsIgnoreCase(field, name)) return field;
  }
  std::string lower = ToLowerAscii(name);
  if (lower == shard::kDateField) return DateFieldOf(schema);
  return KindOf(lower, schema) ? std::optional(std::move(lower)) : std::nullopt;
}

bool IsFilterField(std::string_view field, const shard::Schema& schema) {
  return KindOf(field, schema).value_or(shard::FieldKind::kText) != shard::FieldKind::kText;
}

std::optional<Plan> PlanFilter(const Query& query, const shard::Schema& schema, Expander& expander) {
  const std::string& field = query.field;
  const auto* text = std::get_if<TextQuery>(&query.node);
  const auto* range = std::get_if<RangeQuery>(&query.node);
  const auto* wildcard = std::get_if<WildcardQuery>(&query.node);
  const auto* fuzzy = std::get_if<FuzzyQuery>(&query.node);
  if (std::holds_alternative<EverythingQuery>(query.node)) return Plan{AllPlan{}};

  if (const shard::FieldKind kind = KindOf(field, schema).value(); kind != shard::FieldKind::kKeyword) {
    std::optional<RangePlan> values;
    if (text != nullptr) values = PlanValueRange(field, kind, ComparisonAsRange(text->text));
    if (range != nullptr) values = PlanValueRange(field, kind, *range);
    if (wildcard != nullptr && wildcard->pattern == "*") values = RangePlan{field};
    return values ? std::optional(Plan{std::move(*values)}) : std::nullopt;
  }

  if (text != nullptr) return PlanKeyword(field, text->text, expander);
  if (range != nullptr) return Plan{expander.Within(FieldWithTerms(field), *range)};
  if (fuzzy != nullptr) {
    TermSetPlan set{FieldWithTerms(field)};
    for (FuzzyTerm& near : expander.Near({set.field}, fuzzy->text, fuzzy->edits))
      set.terms.push_back(std::move(near.term));
    return Plan{std::move(set)};
  }
  if (field == kSiteField && wildcard->pattern.starts_with("*."))
    return PlanSite(wildcard->pattern.substr(2));
  return Plan{expander.Matching(FieldWithTerms(field), wildcard->pattern)};
}

Plan PlanCheckedFilter(const Query& query, const shard::Schema& schema, Expander& expander) {
  std::optional<Plan> plan = PlanFilter(query, schema, expander);
  if (!plan) throw QueryError("the value after " + query.field + ": is not one that the field can have");
  return std::move(*plan);
}

}  // namespace nuthatch::searcher
