#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <random>
#include <set>

#include "base/clock.h"
#include "base/config.h"
#include "base/parallel.h"
#include "rpc/broker/fan_out.h"
#include "rpc/broker/word_learner.h"
#include "rpc/transport/credentials.h"
#include "searcher/planning/engine_request.h"
#include "searcher/query_error.h"
#include "searcher/settings.h"

namespace nuthatch::rpc {
namespace {

using searcher::RankedHit;

using DescribedHits = std::map<searcher::HitAddress, Hit>;

// Fetches the fields and snippets of the winners that are not yet `described`. Those of a shard that goes
// missing now are left out.
std::vector<Hit> DescribeWinners(FanOut& fan_out, Question question, const std::vector<RankedHit>& winners,
                                 DescribedHits described) {
  question.phase = Phase::DESCRIBE;
  std::set<uint32_t> shards;
  for (const RankedHit& winner : winners) {
    if (described.contains(winner.address)) continue;
    question.winners.push_back(winner);
    shards.insert(winner.address.shard);
  }
  for (FanOut::Reply& reply : fan_out.Ask(question, {shards.begin(), shards.end()})) {
    size_t taken = 0;
    for (const RankedHit& winner : question.winners) {
      if (std::binary_search(reply.shards.begin(), reply.shards.end(), winner.address.shard))
        described[winner.address] = std::move(reply.answer.results.hits.at(taken++));
    }
  }
  std::vector<Hit> hits;
  for (const RankedHit& winner : winners) {
    if (const auto found = described.find(winner.address); found != described.end())
      hits.push_back(std::move(found->second));
  }
  return hits;
}

searcher::Survey SurveyAll(FanOut& fan_out, WordStatistics& words, Question& question) {
  if (std::optional<searcher::Survey> known = words.Recall(question.request)) return std::move(*known);
  question.phase = Phase::SURVEY;
  searcher::Survey survey;
  for (const FanOut::Reply& reply : fan_out.Ask(question, fan_out.shards())) survey.Add(reply.answer.survey);
  if (fan_out.MissingShards().empty()) words.Learn(question.request, survey);
  return survey;
}

// The phases that searcher::Searcher describes.
Results SearchInPhases(FanOut& fan_out, WordStatistics& words, Question question) {
  question.survey = SurveyAll(fan_out, words, question);

  thread_local std::mt19937_64 tickets(uint64_t{std::random_device()()} << 32 | std::random_device()());
  question.ticket = tickets();
  question.phase = Phase::RANK;
  question.describes_likely = true;
  std::vector<searcher::Ranking> parts;
  DescribedHits described;
  for (auto& [shards, answer] : fan_out.Ask(question, fan_out.shards())) {
    for (size_t i = 0; i < answer.results.hits.size(); ++i)
      described[answer.ranking.hits.at(i).address] = std::move(answer.results.hits[i]);
    parts.push_back(std::move(answer.ranking));
  }
  searcher::Ranking ranking = MergeRankings(question.request, std::move(parts));
  Results results = SummaryOf(question.request, ranking);
  results.hits = DescribeWinners(fan_out, std::move(question), ranking.hits, std::move(described));
  results.missing_shards = fan_out.MissingShards();
  return results;
}

// Each node proposes a spelling from its own words, and the one with the most hits in all shards wins.
std::string BestSpelling(FanOut& fan_out, WordStatistics& words, Question question, int64_t total) {
  constexpr size_t kMostTrials = 4;
  question.phase = Phase::RESPELL;
  std::set<std::string> spellings;
  std::string best;
  try {
    for (const FanOut::Reply& reply : fan_out.Ask(question, fan_out.shards())) {
      for (const std::string& text : reply.answer.texts) {
        if (!text.empty() && spellings.size() < kMostTrials) spellings.insert(text);
      }
    }
    for (const std::string& spelling : spellings) {
      question.request = searcher::TrialOf(question.request, spelling);
      const int64_t found = SearchInPhases(fan_out, words, question).total;
      if (found > total) std::tie(best, total) = std::pair(spelling, found);
    }
  } catch (const std::runtime_error&) {
    return best;  // A suggestion that runs into a limit must not cost the answer itself.
  }
  return best;
}

class Broker final : public Backend {
 public:
  Broker(const std::string& servers_file, const Config& config)
      : options_(DialOptions(config, "node")),
        settings_(config.Entries("search.")),
        hedge_after_(std::chrono::milliseconds(config.Int("broker.hedge.ms", 50, 1, INT32_MAX))),
        // A node's own refusal at the time limit says more than a partial result would.
        time_limit_(searcher::Settings::From(config, {}).timeout + std::chrono::seconds(1)),
        watch_(servers_file, options_),
        learner_(watch_, options_, config) {}

  Results Search(const Request& request) override {
    const Stopwatch stopwatch;
    FanOut fan_out = NewFanOut();
    searcher::EngineRequestFor(request,
                               fan_out.view().manifest.schema);  // Refuses what is wrong on its face.
    const Question question{Phase::WHOLE, fan_out.view().deployment.release, settings_, request};
    Results results;
    if (std::optional<Answer> whole = fan_out.AskOneNode(question)) {
      results = std::move(whole->results);
    } else {
      const std::shared_ptr<WordStatistics> words = learner_.WordsOf(fan_out.view());
      results = SearchInPhases(fan_out, *words, question);
      if (searcher::DeservesSuggestion(request, results))
        results.did_you_mean = BestSpelling(fan_out, *words, question, results.total);
    }
    rounds_ += fan_out.rounds();
    results.took_micros = stopwatch.Micros();
    return results;
  }

  // Those that the most shards put highest come first.
  std::vector<std::string> Complete(const std::string& text, uint32_t count) override {
    count = std::min(count, kMostCompletions);
    FanOut fan_out = NewFanOut();
    const Request request{.query = text, .count = static_cast<int32_t>(count)};
    std::map<std::string, double> votes;
    for (const auto& [shards, answer] : fan_out.Ask(
             {Phase::COMPLETE, fan_out.view().deployment.release, settings_, request}, fan_out.shards())) {
      double place = 0;
      for (const std::string& completion : answer.texts)
        votes[completion] += static_cast<double>(shards.size()) / ++place;
    }
    std::vector<std::string> best;
    best.reserve(votes.size());
    for (const auto& [completion, vote] : votes) best.push_back(completion);
    std::stable_sort(best.begin(), best.end(),
                     [&](const auto& a, const auto& b) { return votes[a] > votes[b]; });
    best.resize(std::min<size_t>(best.size(), count));
    return best;
  }

  std::shared_ptr<const ClusterView> View() const override { return watch_.View(); }

  std::string Metrics() const override {
    return fmt::format(
        "# HELP nuthatch_broker_rounds_total Round trips to the nodes that searches have waited for.\n"
        "# TYPE nuthatch_broker_rounds_total counter\nnuthatch_broker_rounds_total {}\n"
        "# HELP nuthatch_broker_learning 1 until the statistics of common words have been fetched.\n"
        "# TYPE nuthatch_broker_learning gauge\nnuthatch_broker_learning {}\n",
        rounds_.load(), learner_.IsDone() ? 0 : 1);
  }

  // A thread mostly waits for nodes.
  size_t Concurrency() const override { return std::max<size_t>(32, 4 * CoreCount()); }

 private:
  FanOut NewFanOut() {
    // Each calling thread has its own event loop and connections, so a query passes through no other thread.
    thread_local NodeLinks links(options_);
    return {watch_, links, {hedge_after_, SteadyMicros() + time_limit_.count(), turn_++}};
  }

  ClientOptions options_;
  std::vector<std::pair<std::string, std::string>> settings_;
  std::chrono::microseconds hedge_after_;
  std::chrono::microseconds time_limit_;
  std::atomic<size_t> turn_ = 0;
  std::atomic<uint64_t> rounds_ = 0;
  ClusterWatch watch_;
  WordLearner learner_;
};

}  // namespace

std::unique_ptr<Backend> OpenBroker(const std::string& servers_file, const Config& config) {
  return std::make_unique<Broker>(servers_file, config);
}

}  // namespace nuthatch::rpc
