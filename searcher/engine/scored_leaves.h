#pragma once

#include <type_traits>

#include "searcher/engine/plan.h"

namespace nuthatch::searcher {

// Calls visit(leaf) for each TermPlan, PhrasePlan and FuzzyPlan that adds to the score. `PlanType` is Plan,
// const or not.
template <typename PlanType, typename Visit>
void ForEachScoredLeaf(PlanType& plan, const Visit& visit) {
  const auto descend = [&](auto& plans) {
    for (auto& each : plans) ForEachScoredLeaf(each, visit);
  };
  std::visit(
      [&](auto& node) {
        using Node = std::remove_cvref_t<decltype(node)>;
        if constexpr (std::is_same_v<Node, BooleanPlan>) {
          descend(node.must);
          descend(node.should);
        } else if constexpr (std::is_same_v<Node, BestOfPlan>) {
          descend(node.choices);
        } else if constexpr (std::is_same_v<Node, SignalPlan>) {
          descend(node.child);
        } else if constexpr (requires { node.bm25; }) {
          visit(node);
        }
      },
      plan.node);
}

// Calls visit(forms) for each word of a leaf. The commonest form gives the word's document frequency.
template <typename Visit>
void ForEachWord(const TermPlan& leaf, const Visit& visit) {
  visit(leaf.forms);
}

template <typename Visit>
void ForEachWord(const PhrasePlan& leaf, const Visit& visit) {
  for (const PhraseWord& word : leaf.words) visit(word.forms);
}

template <typename Visit>
void ForEachWord(const FuzzyPlan& leaf, const Visit& visit) {
  std::vector<std::string> forms;
  forms.reserve(leaf.terms.size());
  for (const FuzzyTerm& term : leaf.terms) forms.push_back(term.term);
  visit(forms);
}

}  // namespace nuthatch::searcher
