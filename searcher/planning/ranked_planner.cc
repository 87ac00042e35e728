#include <algorithm>

#include "searcher/planning/filters.h"
#include "searcher/planning/planners.h"
#include "searcher/planning/text_plans.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::searcher {
namespace {

// A group while its clauses are added. `run` is the text of the latest words that stand side by side.
struct GroupUnderWay {
  BooleanPlan boolean;
  QueryText run;
  std::string run_field;
};

// Where the word that ends `pattern` begins, if that word holds all the wildcards and starts with none.
// Otherwise the signs are taken for punctuation, as in `*args` or `page.html?id=3&x`.
std::optional<size_t> WildWordOffset(const std::string& pattern) {
  std::string filled = pattern;
  std::replace_if(filled.begin(), filled.end(), [](char c) { return c == '*' || c == '?'; }, 'x');
  shard::Token last;
  shard::Tokenizer tokenizer(filled);
  for (shard::Token token; tokenizer.Next(token);) last = token;
  const bool fits = last.end == pattern.size() && last.begin < pattern.find_first_of("*?");
  return fits ? std::optional<size_t>(last.begin) : std::nullopt;
}

// Lucene's syntax has no way to tell `a.html?id` from a pattern, so a question mark counts only in one word.
bool LooksLikeUrl(const std::string& pattern, size_t word_offset) {
  return word_offset > 0 && pattern.contains('?');
}

class RankedPlanner {
 public:
  RankedPlanner(bool any_word, const shard::Schema& schema, const Settings& settings, Expander& expander)
      : any_word_(any_word), schema_(schema), expander_(expander), text_plans_(settings, expander) {}

  Plan Run(const Query& query) {
    BooleanPlan boolean = PlanGroup(std::get<GroupQuery>(query.node));
    if (boolean.must.empty() && boolean.should.empty()) {
      // Filters alone give every match the same score, for the link score and recency to vary.
      if (!boolean.filter.empty()) boolean.must.push_back({AllPlan{}});
    } else if (std::optional<Plan> title = text_plans_.WholeTitle(wanted_text_)) {
      // Among optional clauses the title could match by itself, which only plain words make harmless.
      if (boolean.must.empty() && !only_plain_words_) boolean = {.must = {{std::move(boolean)}}};
      boolean.should.push_back(std::move(*title));
    }
    return {std::move(boolean)};
  }

  Plan RunAsFilter(const Query& query) {
    checks_values_ = true;
    return PlanClause(query).value_or(Plan{});
  }

 private:
  BooleanPlan PlanGroup(const GroupQuery& group) {
    GroupUnderWay under_way;
    for (const Query& clause : group.clauses) AddClause(clause, under_way);
    EndRun(under_way);
    BooleanPlan& boolean = under_way.boolean;
    if (boolean.must.empty() && !boolean.filter.empty() && !boolean.should.empty())
      boolean.needs_should = true;
    return std::move(boolean);
  }

  void AddClause(const Query& clause, GroupUnderWay& group) {
    const auto* text = std::get_if<TextQuery>(&clause.node);
    const bool is_filter = IsFilter(clause);
    const bool is_required =
        clause.occur == Occur::kMust || (clause.occur == Occur::kUnmarked && (is_filter || !any_word_));
    if (text != nullptr && !text->quoted && !is_filter && (clause.occur == Occur::kUnmarked || is_required)) {
      return AddWords(clause, text->text, is_required, group);
    }

    EndRun(group);
    only_plain_words_ = false;
    const bool was_excluding = excluding_;
    excluding_ |= clause.occur == Occur::kMustNot;
    std::optional<Plan> plan = PlanClause(clause);
    excluding_ = was_excluding;
    if (!plan) return;
    plan->boost *= clause.boost;
    if (clause.occur == Occur::kMustNot) {
      group.boolean.must_not.push_back(std::move(*plan));
    } else if (!is_required) {
      group.boolean.should.push_back(std::move(*plan));
    } else if (is_filter || std::holds_alternative<EverythingQuery>(clause.node)) {
      group.boolean.filter.push_back(std::move(*plan));
    } else {
      group.boolean.must.push_back(std::move(*plan));
    }
  }

  void AddWords(const Query& clause, std::string_view text, bool required, GroupUnderWay& group) {
    const QueryText analyzed = Analyze(clause, text);
    for (const QueryWord& word : analyzed.words) {
      Plan plan = text_plans_.Word(clause.field, word.term);
      plan.boost *= clause.boost;
      (required && word.required ? group.boolean.must : group.boolean.should).push_back(std::move(plan));
    }
    if (clause.field != group.run_field) EndRun(group);
    group.run_field = clause.field;
    group.run.Extend(analyzed);
  }

  void EndRun(GroupUnderWay& group) {
    if (!excluding_) {
      for (Plan& pair : text_plans_.Proximity(group.run_field, group.run))
        group.boolean.should.push_back(std::move(pair));
    }
    group.run = {};
  }

  // Empty for a clause with nothing to look for, such as bare punctuation.
  std::optional<Plan> PlanClause(const Query& clause) {
    if (std::holds_alternative<GroupQuery>(clause.node) || !IsFilterField(clause.field, schema_)) {
      return std::visit([&](const auto& node) { return PlanNode(clause, node); }, clause.node);
    }
    if (checks_values_) return PlanCheckedFilter(clause, schema_, expander_);
    return PlanFilter(clause, schema_, expander_).value_or(Plan{});
  }

  std::optional<Plan> PlanNode(const Query& /*clause*/, const GroupQuery& group) {
    BooleanPlan boolean = PlanGroup(group);
    if (boolean.must.empty() && boolean.should.empty() && boolean.filter.empty()) {
      if (boolean.must_not.empty()) return std::nullopt;
      boolean.filter.push_back({AllPlan{}});
    }
    return Plan{std::move(boolean)};
  }

  std::optional<Plan> PlanNode(const Query& clause, const TextQuery& text) {
    if (!text.quoted && clause.occur != Occur::kMustNot) return AllWords(clause, text.text, std::nullopt);
    const QueryText analyzed = Analyze(clause, text.text);
    if (analyzed.phrase.empty()) return std::nullopt;
    if (!text.quoted && analyzed.phrase.size() == 1)
      return text_plans_.Word(clause.field, analyzed.phrase[0].forms[0]);
    return text_plans_.Phrase(clause.field, analyzed.phrase, text.slop);
  }

  std::optional<Plan> PlanNode(const Query& clause, const WildcardQuery& wildcard) {
    const std::string& pattern = wildcard.pattern;
    const std::optional<size_t> offset = WildWordOffset(pattern);
    if (!offset || LooksLikeUrl(pattern, *offset)) return PlanNode(clause, TextQuery{pattern});
    Plan last = text_plans_.Pattern(clause.field, shard::FoldCase(pattern.substr(*offset)));
    return AllWords(clause, pattern.substr(0, *offset), std::move(last));
  }

  std::optional<Plan> PlanNode(const Query& clause, const FuzzyQuery& fuzzy) {
    const QueryText analyzed = AnalyzeQueryText(fuzzy.text);
    if (analyzed.length != 1) return PlanNode(clause, TextQuery{fuzzy.text});
    return text_plans_.Near(clause.field, analyzed.words[0].term, fuzzy.edits);
  }

  std::optional<Plan> PlanNode(const Query& clause, RangeQuery range) {
    if (range.lower) range.lower = shard::FoldCase(*range.lower);
    if (range.upper) range.upper = shard::FoldCase(*range.upper);
    return text_plans_.Range(clause.field, range);
  }

  static std::optional<Plan> PlanNode(const Query& /*clause*/, const EverythingQuery& /*all*/) {
    return Plan{AllPlan{}};
  }

  // One clause of several words, such as `os.path`, and perhaps a pattern after them.
  std::optional<Plan> AllWords(const Query& clause, std::string_view text, std::optional<Plan> last) {
    GroupUnderWay group;
    AddWords({.field = clause.field}, text, /*required=*/true, group);
    EndRun(group);
    BooleanPlan& boolean = group.boolean;
    if (last) boolean.must.push_back(std::move(*last));
    if (boolean.must.empty()) return std::nullopt;
    if (boolean.must.size() == 1 && boolean.should.empty()) return std::move(boolean.must[0]);
    return Plan{std::move(boolean)};
  }

  QueryText Analyze(const Query& clause, std::string_view text) {
    QueryText analyzed = AnalyzeQueryText(text);
    CheckWordCount(word_count_ += analyzed.length);
    if (!excluding_ && clause.field.empty()) wanted_text_.Extend(analyzed);
    return analyzed;
  }

  [[nodiscard]] bool IsFilter(const Query& clause) const {
    const auto* group = std::get_if<GroupQuery>(&clause.node);
    if (group == nullptr) return IsFilterField(clause.field, schema_);
    return std::all_of(group->clauses.begin(), group->clauses.end(),
                       [&](const Query& each) { return IsFilter(each); });
  }

  bool any_word_;
  const shard::Schema& schema_;
  Expander& expander_;
  TextPlans text_plans_;
  QueryText wanted_text_;  // All that is looked for in the default fields, in order.
  size_t word_count_ = 0;
  bool checks_values_ = false;
  bool excluding_ = false;
  bool only_plain_words_ = true;
};

}  // namespace

Plan PlanRankedQuery(const Query& query, bool any_word, const shard::Schema& schema, const Settings& settings,
                     Expander& expander) {
  return RankedPlanner(any_word, schema, settings, expander).Run(query);
}

Plan PlanFilterQuery(const Query& query, bool any_word, const shard::Schema& schema, const Settings& settings,
                     Expander& expander) {
  return RankedPlanner(any_word, schema, settings, expander).RunAsFilter(query);
}

}  // namespace nuthatch::searcher
