#pragma once

// One phase of a search over some shards, as rpc/schema/node_v1.capnp describes it.

#include <node_v1.capnp.h>

#include "rpc/node/deployment.h"
#include "searcher/ranking.h"
#include "searcher/survey.h"

namespace nuthatch::rpc {

class ShardShelf;

using Phase = wire::Question::Phase;

inline constexpr int32_t kMostCommonWords = 200'000;

struct Question {
  Phase phase = Phase::WHOLE;
  std::string release;
  std::vector<std::pair<std::string, std::string>> settings;
  Request request;
  searcher::Survey survey;
  std::vector<searcher::RankedHit> winners;
  uint64_t ticket = 0;
  std::vector<std::string> words;
  bool describes_likely = false;
};

struct Answer {
  Results results;
  searcher::Survey survey;
  searcher::Ranking ranking;
  std::vector<std::string> texts;
};

// Throws a QueryError for a request that cannot be answered.
Answer AnswerQuestion(const Question& question, const ShardNumbers& shards, const ShardShelf& shelf);

// Answers within a few milliseconds or not at all. Suggestions give up in silence when their time runs out,
// so they are not tried.
std::optional<Answer> AnswerQuickly(Question& question, const ShardNumbers& shards, const ShardShelf& shelf);

// Writes only the winners that are in `shards`.
void WriteQuestion(const Question& question, const ShardNumbers& shards, wire::Question::Builder out);
Question ReadQuestion(wire::Question::Reader in);

void WriteAnswer(Phase phase, Answer answer, wire::Answer::Builder out);
Answer ReadAnswer(Phase phase, wire::Answer::Reader in);

}  // namespace nuthatch::rpc
