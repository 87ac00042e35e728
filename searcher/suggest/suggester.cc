#include "searcher/suggest/suggester.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/strings.h"
#include "base/utf8.h"
#include "searcher/engine/facets.h"
#include "searcher/snippets/sought_text.h"
#include "searcher/syntax/query.h"
#include "shard/analysis/tokenizer.h"

namespace nuthatch::searcher {
namespace {

constexpr size_t kMaxWordsRespelt = 8;
constexpr size_t kShortestRespelt = 3;
constexpr size_t kShortestWithTwoEdits = 5;

// A word that some pages do use is taken for a slip only beside one that is this many times as common.
constexpr int64_t kCommonerByFar = 20;
constexpr int64_t kMaxDocumentsWithASlip = 2;

constexpr size_t kContinuationsTried = 32;

}  // namespace

Suggester::Suggester(SegmentList segments, const Engine& engine, const Settings& settings, Deadline deadline)
    : segments_(segments), engine_(engine), deadline_(deadline) {
  for (const WeightedField& field : settings.fields) {
    if (field.name != shard::kUrlField && field.name != shard::kAnchorField) fields_.push_back(field.name);
  }
}

std::string Suggester::Respell(std::string_view text, const Plan& plan) const {
  std::set<std::string, std::less<>> sought_terms;
  for (const std::string& field : fields_) {
    for (const SoughtText& sought : SoughtIn(plan, field)) {
      for (const PhraseWord& word : sought.words) sought_terms.insert(word.forms.begin(), word.forms.end());
    }
  }
  std::string respelt;
  size_t copied = 0;
  shard::Tokenizer tokenizer(text);
  for (shard::Token token; tokenizer.Next(token) && token.position < kMaxWordsRespelt;) {
    if (token.kind != shard::TokenKind::kWord || token.begin < copied || !sought_terms.contains(token.term))
      continue;
    const std::string correction = Correction(std::string(token.term));
    if (correction.empty()) continue;
    respelt.append(text.substr(copied, token.begin - copied)).append(correction);
    copied = token.end;
  }
  return respelt.append(text.substr(copied));
}

// The commonest of the nearest words; empty if `word` seems right or nothing is near.
std::string Suggester::Correction(const std::string& word) const {
  const size_t length = CodePoints(word).size();
  if (length < kShortestRespelt || std::any_of(word.begin(), word.end(), IsAsciiDigit)) return {};
  const std::vector<FacetCount> itself = ByLiveDocuments({word});
  const int64_t documents = itself.empty() ? 0 : itself[0].count;
  if (documents > kMaxDocumentsWithASlip) return {};

  const int max_edits = length >= kShortestWithTwoEdits && documents == 0 ? 2 : 1;
  for (int edits = 1; edits <= max_edits; ++edits) {
    std::vector<std::string> near;
    for (const std::string& field : fields_) {
      TermWalk(segments_, field, deadline_)
          .Near(word, edits, StatisticsScope::kLive, [&](std::string_view term, int distance) {
            if (distance == edits) near.emplace_back(term);
          });
    }
    const std::vector<FacetCount> candidates = ByLiveDocuments(near);
    if (!candidates.empty() && candidates[0].count > documents * kCommonerByFar) return candidates[0].value;
  }
  return {};
}

std::vector<std::string> Suggester::Complete(std::string_view text, size_t count) const {
  std::vector<std::string> words;
  shard::Token last;
  shard::Tokenizer tokenizer(text);
  for (shard::Token token; tokenizer.Next(token);) {
    if (token.kind == shard::TokenKind::kPair) continue;
    words.emplace_back(token.term);
    CheckWordCount(words.size());
    last = token;
  }
  if (words.empty() || last.end != text.size()) return {};

  std::vector<FacetCount> candidates = Continuations(words.back(), std::max(count, kContinuationsTried));
  words.pop_back();
  if (!words.empty()) {
    BooleanPlan together;
    for (const std::string& word : words) together.filter.push_back(Anywhere({word}));
    for (FacetCount& candidate : candidates) {
      Plan plan{together};
      std::get<BooleanPlan>(plan.node).filter.push_back(Anywhere({candidate.value}));
      candidate.count = engine_.Search(plan, {.count = 0, .exact_total = true, .deadline = deadline_}).total;
    }
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const FacetCount& a, const FacetCount& b) { return a.count > b.count; });
  }

  std::vector<std::string> completions;
  for (const auto& [term, documents] : candidates) {
    if (documents > 0 && completions.size() < count)
      completions.push_back(std::string(text.substr(0, last.begin)) + term);
  }
  return completions;
}

// The commonest terms that begin with `prefix`.
std::vector<FacetCount> Suggester::Continuations(const std::string& prefix, size_t count) const {
  // The frequency is negated, so the worst comes last. Terms arrive in order, so a later one loses a tie.
  std::set<std::pair<int64_t, std::string>> best;
  ForEachContinuation(segments_, fields_, prefix, deadline_, [&](std::string_view term, int64_t doc_freq) {
    if (best.size() == count && -doc_freq >= best.rbegin()->first) return;
    best.emplace(-doc_freq, term);
    if (best.size() > count) best.erase(std::prev(best.end()));
  });
  std::vector<std::string> terms;
  terms.reserve(best.size());
  for (const auto& [rank, term] : best) terms.push_back(term);
  return ByLiveDocuments(terms);
}

// The terms that live documents hold, the commonest first.
std::vector<FacetCount> Suggester::ByLiveDocuments(const std::vector<std::string>& terms) const {
  if (terms.empty()) return {};
  std::map<std::string, int64_t> documents;
  for (const auto& [key, doc_freq] : engine_.Gather(Anywhere(terms), StatisticsScope::kLive).doc_freqs) {
    if (doc_freq > 0) documents[key.second] = std::max(documents[key.second], doc_freq);
  }
  return CommonestFirst(documents);
}

Plan Suggester::Anywhere(const std::vector<std::string>& terms) const {
  BooleanPlan any;
  for (const std::string& field : fields_) any.should.push_back({TermPlan{field, terms}});
  return {std::move(any)};
}

}  // namespace nuthatch::searcher
