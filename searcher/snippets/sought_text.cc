#include "searcher/snippets/sought_text.h"

#include <algorithm>

namespace nuthatch::searcher {
namespace {

class SoughtCollector {
 public:
  explicit SoughtCollector(std::string_view field) : field_(field) {}

  void Visit(const Plan& plan, float boost) {
    std::visit([&](const auto& node) { VisitNode(node, boost * plan.boost); }, plan.node);
  }

  std::vector<SoughtText> Take() { return std::move(sought_); }

 private:
  void VisitAll(const std::vector<Plan>& plans, float boost) {
    for (const Plan& plan : plans) Visit(plan, boost);
  }

  void VisitNode(const BooleanPlan& plan, float boost) {
    VisitAll(plan.must, boost);
    VisitAll(plan.should, boost);
  }
  void VisitNode(const BestOfPlan& plan, float boost) { VisitAll(plan.choices, boost); }
  void VisitNode(const SignalPlan& plan, float boost) { VisitAll(plan.child, boost); }
  void VisitNode(const RangePlan& /*plan*/, float /*boost*/) {}
  void VisitNode(const AllPlan& /*plan*/, float /*boost*/) {}

  void VisitNode(const TermPlan& plan, float boost) {
    if (plan.field == field_) Add({{plan.forms}}, boost * plan.bm25.idf);
  }

  void VisitNode(const TermSetPlan& plan, float boost) {
    if (plan.field == field_) Add({{plan.terms}}, boost);
  }

  void VisitNode(const FuzzyPlan& plan, float boost) {
    if (plan.field != field_) return;
    PhraseWord word;
    for (const FuzzyTerm& term : plan.terms) word.forms.push_back(term.term);
    Add({std::move(word)}, boost * plan.bm25.idf);
  }

  void VisitNode(const PhrasePlan& plan, float boost) {
    if (plan.field != field_) return;
    if (plan.slop == 0) return Add(plan.words, boost * plan.bm25.idf);
    const float share = boost * plan.bm25.idf / static_cast<float>(plan.words.size());
    for (const PhraseWord& word : plan.words) Add({{word.forms}}, share);
  }

  void Add(std::vector<PhraseWord> words, float weight) {
    for (PhraseWord& word : words) std::sort(word.forms.begin(), word.forms.end());
    sought_.push_back({std::move(words), weight});
  }

  std::string_view field_;
  std::vector<SoughtText> sought_;
};

}  // namespace

std::vector<SoughtText> SoughtIn(const Plan& plan, std::string_view field) {
  SoughtCollector collector(field);
  collector.Visit(plan, 1);
  return collector.Take();
}

}  // namespace nuthatch::searcher
