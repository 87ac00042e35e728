#include "searcher/expansion/expander.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "base/utf8.h"
#include "searcher/expansion/wildcard.h"
#include "shard/analysis/stem_table.h"
#include "shard/segment_reader.h"

namespace nuthatch::searcher {
namespace {

void SortDistinct(std::vector<std::string>& terms) {
  if (!std::is_sorted(terms.begin(), terms.end())) std::sort(terms.begin(), terms.end());
  terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
}

void KeepNearest(std::vector<FuzzyTerm>& terms) {
  constexpr size_t kMaxFuzzyTerms = 50;
  std::sort(terms.begin(), terms.end(), [](const FuzzyTerm& a, const FuzzyTerm& b) {
    return a.boost != b.boost ? a.boost > b.boost : a.term < b.term;
  });
  const auto same = [](const FuzzyTerm& a, const FuzzyTerm& b) { return a.term == b.term; };
  terms.erase(std::unique(terms.begin(), terms.end(), same), terms.end());
  terms.resize(std::min(terms.size(), kMaxFuzzyTerms));
}

}  // namespace

void Expansions::Add(const Expansions& other) {
  for (const auto& [word, more] : other.forms) {
    std::vector<std::string>& all = forms[word];
    all.insert(all.end(), more.begin(), more.end());
    SortDistinct(all);
  }
  for (const auto& [key, more] : other.near) {
    std::vector<FuzzyTerm>& all = near[key];
    all.insert(all.end(), more.begin(), more.end());
    KeepNearest(all);
  }
}

const std::vector<std::string>& Expander::Forms(const std::string& word) {
  const auto [entry, is_new] = known_.forms.try_emplace(word);
  std::vector<std::string>& forms = entry->second;
  if (!is_new) return forms;
  if (forms_source_) return forms = forms_source_(word);
  forms.push_back(word);
  for (const shard::SegmentReader* segment : segments_) {
    if (segment->stems() != nullptr) segment->stems()->AppendForms(word, forms);
  }
  SortDistinct(forms);
  return forms;
}

std::vector<FuzzyTerm> Expander::Near(const std::vector<std::string>& fields, const std::string& word,
                                      int edits) {
  const auto [entry, is_new] = known_.near.try_emplace({fields, word, edits});
  std::vector<FuzzyTerm>& terms = entry->second;
  if (is_new) {
    const size_t word_length = CodePoints(word).size();
    const auto keep = [&](std::string_view term, int distance) {
      const size_t shorter = std::min(word_length, CodePoints(term).size());
      const float likeness =
          distance == 0 ? 1 : 1 - static_cast<float>(distance) / static_cast<float>(shorter);
      terms.push_back({std::string(term), likeness});
      if (terms.size() == 1024) KeepNearest(terms);
    };
    for (const std::string& field : fields)
      TermWalk(segments_, field, deadline_).Near(word, edits, scope_, keep);
    KeepNearest(terms);
  }
  std::vector<FuzzyTerm> weighted = terms;
  for (FuzzyTerm& term : weighted) term.boost = std::max(term.boost, 0.0F);
  return weighted;
}

TermSetPlan Expander::Matching(const std::string& field, std::string_view pattern) {
  const Wildcard wildcard(pattern);
  TermSetPlan set{field};
  TermWalk(segments_, field, deadline_).From(wildcard.prefix(), [&](shard::TermsCursor& cursor) {
    if (wildcard.Matches(cursor.term())) Collect(set, cursor.term(), pattern);
    return cursor.term().starts_with(wildcard.prefix());
  });
  Finish(set, pattern);
  terms_so_far_ += set.terms.size();
  return set;
}

TermSetPlan Expander::Within(const std::string& field, const RangeQuery& range) {
  const std::string source = fmt::format("[{} TO {}]", range.lower.value_or("*"), range.upper.value_or("*"));
  TermSetPlan set{field};
  TermWalk(segments_, field, deadline_).From(range.lower.value_or(""), [&](shard::TermsCursor& cursor) {
    const std::string_view term = cursor.term();
    if (range.upper && (range.includes_upper ? term > *range.upper : term >= *range.upper)) return false;
    if (range.includes_lower || term != range.lower) Collect(set, term, source);
    return true;
  });
  Finish(set, source);
  terms_so_far_ += set.terms.size();
  return set;
}

// Segments repeat each other's terms, so the limit is judged only after the repeats have been dropped.
void Expander::Collect(TermSetPlan& set, std::string_view term, std::string_view source) {
  set.terms.emplace_back(term);
  if (set.terms.size() / 2 > max_terms_) Finish(set, source);
}

void Expander::Finish(TermSetPlan& set, std::string_view source) {
  SortDistinct(set.terms);
  if (terms_so_far_ + set.terms.size() <= max_terms_) return;
  throw QueryError(
      fmt::format("with {} the query matches more than {} terms; narrow it, or raise search.max.terms",
                  source, WithCommas(static_cast<int64_t>(max_terms_))));
}

}  // namespace nuthatch::searcher
