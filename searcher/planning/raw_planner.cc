#include "searcher/planning/filters.h"
#include "searcher/planning/planners.h"

namespace nuthatch::searcher {
namespace {

std::vector<PhraseWord> SplitAtSpaces(std::string_view text) {
  std::vector<PhraseWord> words;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(" \t\r\n"), text.size());
    if (end > 0) words.push_back({{std::string(text.substr(0, end))}, static_cast<int32_t>(words.size())});
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

class RawPlanner {
 public:
  RawPlanner(const shard::Schema& schema, Expander& expander) : schema_(schema), expander_(expander) {}

  // Empty for a clause with no terms, which Lucene leaves out of its group.
  std::optional<Plan> PlanClause(const Query& query) {
    const std::string field = query.field.empty() ? std::string(shard::kContentField) : query.field;
    std::optional<Plan> plan;
    if (!std::holds_alternative<GroupQuery>(query.node) && HasNoTerms(field)) {
      plan = PlanCheckedFilter(query, schema_, expander_);
    } else {
      plan = std::visit([&](const auto& node) { return PlanNode(field, node); }, query.node);
    }
    if (plan) plan->boost *= query.boost;
    return plan;
  }

 private:
  [[nodiscard]] bool HasNoTerms(const std::string& field) const {
    const auto entry = schema_.find(field);
    if (entry == schema_.end()) return field == kSiteField;
    return entry->second == shard::FieldKind::kDate || entry->second == shard::FieldKind::kNumber;
  }

  std::optional<Plan> PlanNode(const std::string& /*field*/, const GroupQuery& group) {
    if (group.clauses.size() == 1 && group.clauses[0].occur != Occur::kMustNot)
      return PlanClause(group.clauses[0]);
    BooleanPlan boolean;
    for (const Query& clause : group.clauses) {
      std::optional<Plan> plan = PlanClause(clause);
      if (!plan) continue;
      if (clause.occur == Occur::kMustNot) {
        boolean.must_not.push_back(std::move(*plan));
      } else {
        (clause.occur == Occur::kMust ? boolean.must : boolean.should).push_back(std::move(*plan));
      }
    }
    if (boolean.must.empty() && boolean.should.empty() && boolean.must_not.empty()) return std::nullopt;
    return Plan{std::move(boolean)};
  }

  std::optional<Plan> PlanNode(const std::string& field, const TextQuery& text) {
    const auto entry = schema_.find(field);
    const bool is_keyword = entry != schema_.end() && entry->second == shard::FieldKind::kKeyword;
    if (is_keyword) return Plan{TermPlan{field, {text.text}}};
    std::vector<PhraseWord> words = SplitAtSpaces(text.text);
    if (words.empty()) return std::nullopt;
    CheckWordCount(word_count_ += words.size());
    if (words.size() == 1) return Plan{TermPlan{field, std::move(words[0].forms)}};
    if (text.quoted) return Plan{PhrasePlan{field, std::move(words), text.slop}};
    BooleanPlan any;  // The spaces were escaped.
    for (PhraseWord& word : words) any.should.push_back({TermPlan{field, std::move(word.forms)}});
    return Plan{std::move(any)};
  }

  std::optional<Plan> PlanNode(const std::string& field, const WildcardQuery& wildcard) {
    return Plan{expander_.Matching(field, wildcard.pattern)};
  }

  std::optional<Plan> PlanNode(const std::string& field, const FuzzyQuery& fuzzy) {
    return Plan{FuzzyPlan{field, expander_.Near({field}, fuzzy.text, fuzzy.edits)}};
  }

  std::optional<Plan> PlanNode(const std::string& field, const RangeQuery& range) {
    return Plan{expander_.Within(field, range)};
  }

  static std::optional<Plan> PlanNode(const std::string& /*field*/, const EverythingQuery& /*all*/) {
    return Plan{AllPlan{}};
  }

  const shard::Schema& schema_;
  Expander& expander_;
  size_t word_count_ = 0;
};

}  // namespace

Plan PlanRawQuery(const Query& query, const shard::Schema& schema, Expander& expander) {
  return RawPlanner(schema, expander).PlanClause(query).value_or(Plan{});
}

}  // namespace nuthatch::searcher
