#include "deploy/front/solr_query.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "deploy/front/http.h"
#include "searcher/planning/filters.h"
#include "searcher/planning/request_parts.h"

namespace nuthatch::deploy {
namespace {

using searcher::Occur;
using searcher::Query;

// Calls `edit` with the offset of each colon that is neither quoted nor escaped. It may change what follows.
void ForEachBareColon(const std::string& text, auto edit) {
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    is_quoted ^= text[at] == '"';
    if (text[at] == ':' && !is_quoted) edit(at);
  }
}

bool NamesFilterField(const Query& query, const shard::Schema& schema) {
  const auto* group = std::get_if<searcher::GroupQuery>(&query.node);
  if (group == nullptr) return searcher::IsFilterField(query.field, schema);
  return std::any_of(group->clauses.begin(), group->clauses.end(),
                     [&](const Query& clause) { return NamesFilterField(clause, schema); });
}

std::string WithBackslashes(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c > 0 && !IsAsciiAlpha(c) && !IsAsciiDigit(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

// Writes a query out again, with an OR between the clauses that are optional to Solr.
struct ExplicitSpelling {
  static std::string Of(const Query& query) {
    const bool names_field =
        !query.field.empty() && !std::holds_alternative<searcher::GroupQuery>(query.node);
    return (names_field ? query.field + ':' : "") + std::visit(ExplicitSpelling{names_field}, query.node) +
           (query.boost == 1 ? "" : fmt::format("^{}", query.boost));
  }

  static std::string Quoted(std::string_view text) { return '"' + WithBackslashes(text) + '"'; }

  // Without a field, a word has kept its backslashes.
  std::string Word(const std::string& text) const {
    if (text.empty()) return Quoted(text);
    return has_field ? WithBackslashes(text) : text.find_first_of("+-!=>/") == 0 ? '\\' + text : text;
  }

  std::string operator()(const searcher::TextQuery& text) const {
    return text.quoted ? fmt::format("{}~{}", Quoted(text.text), text.slop) : Word(text.text);
  }

  std::string operator()(const searcher::FuzzyQuery& fuzzy) const {
    return fmt::format("{}~{}", Word(fuzzy.text), fuzzy.edits);
  }

  std::string operator()(const searcher::WildcardQuery& wildcard) const { return wildcard.pattern; }
  std::string operator()(const searcher::EverythingQuery&) const { return "*:*"; }

  std::string operator()(const searcher::RangeQuery& range) const {
    return fmt::format("{}{} TO {}{}", range.includes_lower ? '[' : '{',
                       range.lower ? Quoted(*range.lower) : "*", range.upper ? Quoted(*range.upper) : "*",
                       range.includes_upper ? ']' : '}');
  }

  std::string operator()(const searcher::GroupQuery& group) const {
    std::string marked;
    std::vector<std::string> optional;
    bool requires_any = false;
    for (const Query& clause : group.clauses) {
      requires_any |= clause.occur == Occur::kMust;
      if (clause.occur == Occur::kMust || clause.occur == Occur::kMustNot) {
        marked += fmt::format("{}{} ", clause.occur == Occur::kMust ? '+' : '-', Of(clause));
      } else {
        optional.push_back(Of(clause));
      }
    }
    if (requires_any && !optional.empty()) optional.emplace_back("*:*");  // Then none of them need match.
    return fmt::format("({}{} )", marked, Join(optional, " OR "));
  }

  bool has_field;
};

}  // namespace

// Solr has "*" for everything, and "field:*" for any value.
std::string FilterFromSolr(std::string text) {
  if (Trim(text).starts_with("{!")) throw HttpError(400, "local parameters, {!...}, are not supported");
  if (Trim(text) == "*") return "*:*";
  ForEachBareColon(text, [&text](size_t at) {
    const bool ends_bare = text.compare(at, 2, ":*") == 0 &&
                           (at + 2 == text.size() || text[at + 2] == ' ' || text[at + 2] == ')');
    if (ends_bare && at > 0 && text[at - 1] != '*') text.replace(at + 1, 1, "[* TO *]");
  });
  return text;
}

std::string QueryFromSolr(std::string text, SolrSyntax syntax, const shard::Schema& schema) {
  text = FilterFromSolr(std::move(text));
  if (Trim(text).empty()) return text;
  if (syntax.is_strict) {
    searcher::ParseFilter(text, schema);
    // To us, "title: rain" is two words.
    ForEachBareColon(
        text, [&text](size_t at) { text.erase(at + 1, text.find_first_not_of(' ', at + 1) - at - 1); });
  }
  const Query query = searcher::ParseLenientQuery(
      text, [&schema](std::string_view name) { return searcher::ResolveField(name, schema); });
  if (OnlyExcludes(query)) return "*:* " + text;
  // Even where any word will do, we take a keyword, a number or a date for a filter that must match.
  return syntax.any_word && NamesFilterField(query, schema) ? ExplicitSpelling::Of(query) : text;
}

}  // namespace nuthatch::deploy
