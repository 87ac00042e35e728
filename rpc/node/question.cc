#include "rpc/node/question.h"

#include <algorithm>
#include <cmath>

#include "rpc/node/shard_shelf.h"
#include "searcher/searcher.h"
#include "searcher/vocabulary.h"

namespace nuthatch::rpc {
namespace {

// How many of its first hits a node with that share of the shards describes unasked: its expected number of
// winners, and one standard deviation. None where that is over twice the expected number, as among many
// nodes, since the waste would then cost more than the round that it may save.
size_t LikelyWinners(const Request& request, double share) {
  constexpr int32_t kLongestPage = 30;
  if (request.offset > 0 || request.count > kLongestPage || request.long_fields || request.explain) return 0;
  const double expected = request.count * share;
  const double likely = std::round(expected + std::sqrt(expected * (1 - share)));
  return likely <= 2 * expected ? static_cast<size_t>(likely) : 0;
}

std::vector<Hit> DescribeLikely(const searcher::Searcher& searcher, const searcher::PreparedQuery& query,
                                std::span<const searcher::RankedHit> hits) {
  const double share = static_cast<double>(searcher.shards().shards.size()) /
                       static_cast<double>(searcher.manifest().shards.size());
  const size_t count = std::min(hits.size(), LikelyWinners(query.request, share));
  if (count == 0) return {};
  try {
    return searcher.Describe(query, hits.first(count));
  } catch (const searcher::QueryError&) {
    return {};  // A hit that may not win must not cost the answer.
  }
}

}  // namespace

Answer AnswerQuestion(const Question& question, const ShardNumbers& shards, const ShardShelf& shelf) {
  Config config;
  for (const auto& [name, value] : question.settings) config.Set(name, value, "the broker");
  const searcher::Searcher searcher(shelf.Select(question.release, shards), config);
  const Request& request = question.request;
  switch (question.phase) {
    case Phase::WHOLE:
      return {.results = searcher.Search(request)};
    case Phase::SURVEY:
      return {.survey = searcher.Prepare(request).survey};
    case Phase::RANK: {
      searcher::PreparedQuery query = searcher.Prepare(request, &question.survey);
      Answer answer{.ranking = searcher.RankPart(query)};
      if (question.describes_likely)
        answer.results.hits = DescribeLikely(searcher, query, answer.ranking.hits);
      shelf.plans().Keep(question.ticket, shards, std::move(query.plan));
      return answer;
    }
    case Phase::DESCRIBE: {
      std::optional<searcher::Plan> plan = shelf.plans().Take(question.ticket, shards);
      const searcher::PreparedQuery query =
          plan ? searcher.Resume(request, std::move(*plan)) : searcher.Prepare(request, &question.survey);
      return {.results = {.hits = searcher.Describe(query, question.winners)}};
    }
    case Phase::RESPELL:
      return {.texts = {searcher.Respell(searcher.Prepare(request))}};
    case Phase::COMPLETE:
      return {.texts = searcher.Complete(request.query, request.count)};
    case Phase::COMMON_WORDS:
      return {.texts = CommonestWords(searcher.shards(), std::clamp(request.count, 0, kMostCommonWords))};
    case Phase::SURVEY_WORDS:
      return {.survey = SurveyOfWords(searcher.shards(), question.words)};
  }
  throw Error("the broker asks for something that needs a newer node");
}

std::optional<Answer> AnswerQuickly(Question& question, const ShardNumbers& shards, const ShardShelf& shelf) {
  constexpr int32_t kFewHits = 100;
  const Request& request = question.request;
  const bool may_suggest =
      question.phase == Phase::RESPELL || (question.phase == Phase::WHOLE && request.suggest);
  const bool is_bulk = question.phase == Phase::COMMON_WORDS || question.phase == Phase::SURVEY_WORDS;
  if (may_suggest || is_bulk || request.long_fields || request.explain || request.count > kFewHits)
    return std::nullopt;
  question.settings.emplace_back("search.timeout.ms", "2");
  const auto restore = kj::defer([&] { question.settings.pop_back(); });
  try {
    return AnswerQuestion(question, shards, shelf);
  } catch (const searcher::QueryError&) {
    return std::nullopt;
  }
}

}  // namespace nuthatch::rpc
