#include "searcher/engine/compiler.h"

#include <fmt/core.h>

#include <algorithm>

#include "searcher/engine/boolean.h"
#include "searcher/engine/constants.h"
#include "searcher/engine/lists.h"
#include "searcher/engine/phrase.h"
#include "searcher/engine/signal.h"

namespace nuthatch::searcher {

MatcherPtr Compiler::Compile(const Plan& plan, float boost) {
  return std::visit([&](const auto& node) { return Node(node, boost * plan.boost); }, plan.node);
}

void Compiler::CompileEach(const std::vector<Plan>& plans, float boost, Matchers& matchers) {
  matchers.reserve(matchers.size() + plans.size());
  for (const Plan& plan : plans) matchers.push_back(Compile(plan, boost));
}

MatcherPtr Compiler::Node(const BooleanPlan& plan, float boost) {
  Clauses clauses{.needs_optional = plan.needs_should};
  CompileEach(plan.must, boost, clauses.required);
  CompileEach(plan.filter, 0, clauses.required);
  if (std::count(clauses.required.begin(), clauses.required.end(), nullptr) != 0) return nullptr;
  if (boost > 0 || clauses.required.empty() || clauses.needs_optional) {
    CompileEach(plan.should, boost, clauses.optional);
  }
  CompileEach(plan.must_not, 0, clauses.excluded);
  return MatchBoolean(std::move(clauses));
}

MatcherPtr Compiler::Node(const BestOfPlan& plan, float boost) {
  Matchers choices;
  CompileEach(plan.choices, boost, choices);
  return MatchBestOf(std::move(choices), plan.tie_breaker);
}

template <typename Leaf>
MatcherPtr Compiler::Scored(const Leaf& plan, float boost) {
  MatcherPtr occurrences = Occurrences(plan, boost > 0);
  if (!occurrences || boost == 0) return occurrences;
  return MatchBm25(std::move(occurrences), *SourceOf(plan.field, plan.bm25, true).lengths,
                   boost * plan.bm25.idf);
}

MatcherPtr Compiler::Node(const TermPlan& plan, float boost) { return Scored(plan, boost); }

MatcherPtr Compiler::Node(const PhrasePlan& plan, float boost) { return Scored(plan, boost); }

MatcherPtr Compiler::Node(const FuzzyPlan& plan, float boost) {
  Clauses clauses;
  for (const FuzzyTerm& term : plan.terms) {
    clauses.optional.push_back(Scored(TermPlan{plan.field, {term.term}, plan.bm25}, boost * term.boost));
  }
  return MatchBoolean(std::move(clauses));
}

MatcherPtr Compiler::Node(const TermSetPlan& plan, float boost) {
  const Source source = SourceOf(plan.field, {}, false);
  if (source.terms == nullptr) return nullptr;
  if (plan.terms.size() == 1 && boost == 0) return WordList(source, Find(source, plan.terms));
  std::vector<uint64_t> docs(CellCount(segment_.max_doc(), kRangeShift));
  Postings postings;
  for (const std::string& term : plan.terms) {
    deadline_.Spend(shard::kBlockSize);
    const std::optional<shard::TermInfo> info = source.terms->Find(term);
    if (!info) continue;
    deadline_.Spend(info->doc_freq);
    ReadPostings(*source.terms, *info, postings);
    for (const uint32_t doc : postings.docs) docs[doc / kLanes] |= LaneBit(doc);
  }
  return MatchDocSet(std::move(docs), segment_.max_doc(), boost);
}

MatcherPtr Compiler::Node(const RangePlan& plan, float boost) {
  return MatchValueRange(segment_.reader().Numbers(plan.field), plan, segment_.max_doc(), boost);
}

MatcherPtr Compiler::Node(const AllPlan& /*plan*/, float boost) {
  return MatchAll(segment_.max_doc(), boost);
}

MatcherPtr Compiler::Node(const SignalPlan& plan, float boost) {
  MatcherPtr child = Compile(plan.child.at(0), boost);
  if (boost == 0) return child;
  return MatchWithSignal(std::move(child), SignalReader(plan, segment_), plan.factor, boost * plan.addition);
}

MatcherPtr Compiler::Occurrences(const TermPlan& plan, bool valued) {
  const Source source = SourceOf(plan.field, plan.bm25, valued);
  return source.terms == nullptr ? nullptr : WordList(source, Find(source, plan.forms));
}

MatcherPtr Compiler::Occurrences(const PhrasePlan& plan, bool valued) {
  const Source source = SourceOf(plan.field, plan.bm25, valued);
  if (source.terms == nullptr || plan.words.empty()) return nullptr;
  if (plan.words.size() == 1) return WordList(source, Find(source, plan.words[0].forms));
  if (!source.terms->has_positions()) {
    throw UsageError(
        fmt::format("the field {} has no positions, so it cannot be searched for a phrase", plan.field));
  }
  std::vector<FoundWord> found;
  for (const PhraseWord& word : plan.words) {
    if (found.emplace_back(Find(source, word.forms)).empty()) return nullptr;
  }

  Matchers parts;
  std::vector<bool> paired(found.size());
  for (size_t i = 1; i < found.size() && plan.slop == 0; ++i) {
    if (plan.words[i].position != plan.words[i - 1].position + 1) continue;
    std::optional<MatcherPtr> pair = AdjacentList(source, found[i - 1], found[i]);
    if (!pair) continue;
    if (found.size() == 2 || !*pair) return std::move(*pair);
    parts.push_back(std::move(*pair));
    paired[i - 1] = paired[i] = true;
  }

  std::vector<PlacedWord> words(found.size());
  for (size_t i = 0; i < found.size(); ++i) {
    if (!paired[i]) parts.push_back(WordList(source, found[i]));
    words[i].offset = plan.words[i].position;
    while (plan.words[words[i].group].forms != plan.words[i].forms) ++words[i].group;
    for (const auto& [info, entry] : found[i]) {
      words[i].occurrences += info.total_term_freq;
      words[i].forms.emplace_back(*source.terms, info, segment_.accelerators().Blocks(entry, info));
    }
  }
  return MatchPhrase(std::move(parts), std::move(words), plan.slop, deadline_);
}

Compiler::Source Compiler::SourceOf(const std::string& field, const Bm25& bm25, bool valued) {
  const shard::FieldTerms* terms = segment_.reader().terms().Field(field);
  if (terms == nullptr || !valued) return {terms};
  for (const FieldLengths& lengths : lengths_) {
    if (lengths.Serves(*terms, bm25)) return {terms, &lengths};
  }
  return {terms, &lengths_.emplace_front(*terms, segment_.reader().Norms(field), bm25)};
}

Compiler::FoundWord Compiler::Find(const Source& source, const std::vector<std::string>& forms) const {
  FoundWord word;
  for (const std::string& form : forms) {
    if (const std::optional<shard::TermInfo> info = source.terms->Find(form)) {
      word.push_back({*info, segment_.accelerators().Find(*info)});
    }
  }
  return word;
}

MatcherPtr Compiler::WordList(const Source& source, const FoundWord& word) {
  Clauses forms;
  for (const auto& [info, entry] : word) {
    if (entry.table != 0) {
      const shard::DataInput table = segment_.accelerators().Table(entry);
      forms.optional.push_back(MatchRangeTable(table, segment_.max_doc(), source.lengths));
    } else {
      deadline_.Spend(info.doc_freq);
      Postings postings;
      ReadPostings(*source.terms, info, postings);
      forms.optional.push_back(MatchPostings(std::move(postings), segment_.max_doc(), source.lengths));
    }
  }
  return MatchBoolean(std::move(forms));
}

std::optional<MatcherPtr> Compiler::AdjacentList(const Source& source, const FoundWord& first,
                                                 const FoundWord& second) {
  if (first.size() != 1 || second.size() != 1) return std::nullopt;
  const std::optional<PairList> list = segment_.accelerators().Pair(first[0].entry, second[0].entry);
  if (!list) return std::nullopt;
  const uint32_t max_doc = segment_.max_doc();
  return list->is_table ? MatchRangeTable(list->input, max_doc, source.lengths)
                        : MatchPostings(ReadPairList(list->input, max_doc), max_doc, source.lengths);
}

}  // namespace nuthatch::searcher
