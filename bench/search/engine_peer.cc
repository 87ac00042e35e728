// Our side of the search and index benchmarks.
//
//   accelerate INDEX       builds the accelerators of every segment
//   search INDEX QUERIES   answers passes, as engines.py describes

#include <fmt/core.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include "base/directory.h"
#include "base/lines.h"
#include "base/strings.h"
#include "searcher/accel/builder.h"
#include "searcher/engine/engine.h"
#include "searcher/open_shard.h"

namespace nuthatch::searcher {
namespace {

// Reads the four forms that the corpus builder writes: `a`, `+a +b`, `a b` and `"a b"`.
Plan PlanOf(std::string line) {
  const std::string field(shard::kContentField);
  const char mark = line.at(0);
  std::erase_if(line, [](char c) { return c == '"' || c == '+'; });
  PhrasePlan phrase{.field = field};
  std::vector<Plan> terms;
  for (const std::string_view word : Split(line, ' ')) {
    phrase.words.push_back({{std::string(word)}, static_cast<int32_t>(terms.size())});
    terms.push_back({TermPlan{field, {std::string(word)}}});
  }
  if (terms.size() == 1) return terms[0];
  if (mark == '"') return {phrase};
  return {mark == '+' ? BooleanPlan{.must = terms} : BooleanPlan{.should = terms}};
}

// Looking up the terms and their statistics is timed, as it is for the peers. None needs those for a count.
std::string Answer(const Engine& engine, Plan& plan, int32_t depth) {
  const auto start = std::chrono::steady_clock::now();
  if (depth > 0) Weigh(engine.Gather(plan, StatisticsScope::kLucene), plan);
  const TopDocs top = engine.Search(plan, {.count = depth, .exact_total = depth == 0});
  const std::chrono::nanoseconds took = std::chrono::steady_clock::now() - start;

  double scores = 0;
  for (const ScoredDoc& hit : top.hits) scores += hit.score;
  return fmt::format("{} {} {}\n", took.count(), depth == 0 ? top.total : std::ssize(top.hits), scores);
}

void AnswerPasses(const Engine& engine, const std::string& query_file) {
  std::vector<Plan> plans;
  std::string_view line;
  for (LineReader queries(query_file); queries.Next(line);) plans.push_back(PlanOf(std::string(line)));
  for (LineReader requests("-"); requests.Next(line);) {
    const auto depth = static_cast<int32_t>(ParseInt(line).value());
    std::string answers;
    for (Plan& plan : plans) answers += Answer(engine, plan, depth);
    fmt::print("{}", answers);
    std::fflush(stdout);
  }
}

int RunPeer(const std::vector<std::string>& args) {
  if (args.size() == 2 && args[0] == "accelerate") {
    const shard::IndexReader index(args[1]);
    for (const auto& part : index.shards()) {
      const std::string side = shard::SideDirectory(part->directory());
      CreateDirectories(side);
      for (const auto& segment : part->segments()) BuildAccelerators(*segment, side);
    }
    return 0;
  }
  if (args.size() == 3 && args[0] == "search") {
    const ShardSet shards = ShardSet::Open(args[1]);
    AnswerPasses(Engine(shards.Segments()), args[2]);
    return 0;
  }
  fmt::print(stderr, "Usage: engine_peer (accelerate INDEX | search INDEX QUERIES)\n");
  return 1;
}

}  // namespace
}  // namespace nuthatch::searcher

int main(int argc, char** argv) { return nuthatch::searcher::RunPeer({argv + 1, argv + argc}); }
