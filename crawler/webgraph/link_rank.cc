#include <fmt/core.h>

#include <unordered_map>

#include "base/config.h"
#include "crawler/db/lambda_tasks.h"
#include "crawler/db/locked_directory.h"
#include "crawler/webgraph/graph_records.h"
#include "crawler/webgraph/node_blocks.h"
#include "crawler/webgraph/web_graph.h"
#include "mapreduce/recipe.h"

// In each round a block's reducer adds up the shares that its nodes were sent, and sends their new scores on.
// The last round writes each block's scores under its first URL instead, which is where the nodes' reducer
// needs them.

namespace nuthatch {
namespace {

struct RankRound {
  int64_t number;  // Round 0 only sends the initial scores.
  bool is_last;
  double initial_score;
  double damping;
  double base_share;  // What every node is sent.
};

class RankReducer final : public Reducer {
 public:
  RankReducer(const RankRound& round, const ReduceTask& task)
      : round_(round), out_(task.OutputPart(std::to_string(round.number)), kBlockClass, Compression::kNone) {}

  void Reduce(std::string_view, Values& values) override {
    std::string first_url;
    while (values.Next()) {
      DataInput in(values.Value());
      const auto record = static_cast<BlockRecord>(in.Byte());
      if (record == BlockRecord::kHead) {
        sums_.assign(in.Int(), round_.base_share);
        first_url = in.Rest();
      } else if (record == BlockRecord::kShares) {
        while (!in.Rest().empty()) {
          double& sum = sums_.at(in.Short());
          sum += in.Float();
        }
      } else if (!round_.is_last) {
        SendShares(in);
      }
    }
    if (!round_.is_last) return;
    std::string scores;
    for (size_t place = 0; place < sums_.size(); ++place) DataOutput(scores).Float(ScoreAt(place));
    out_.Append(first_url, scores);
  }

  void Finish() override {
    WriteShares();
    out_.Close();
  }

 private:
  static constexpr size_t kMaxWaitingShares = 1 << 18;

  float ScoreAt(size_t place) const {
    return static_cast<float>(round_.number == 0 ? round_.initial_score
                                                 : 1 - round_.damping + round_.damping * sums_.at(place));
  }

  void SendShares(DataInput& in) {
    while (!in.Rest().empty()) {
      const float score = ScoreAt(in.Short());
      const float share = score / static_cast<float>(std::max(1, in.Int()));
      for (DataInput targets(in.Text()); !targets.Rest().empty(); ++waiting_count_) {
        DataOutput shares(waiting_[targets.Int()]);
        shares.Short(targets.Short());
        shares.Float(share);
      }
    }
    if (waiting_count_ >= kMaxWaitingShares) WriteShares();
  }

  void WriteShares() {
    for (const auto& [block, shares] : std::exchange(waiting_, {})) {
      std::string key;
      DataOutput(key).Int(block);
      out_.Append(key, static_cast<char>(BlockRecord::kShares) + shares);
    }
    waiting_count_ = 0;
  }

  const RankRound& round_;
  SequenceWriter out_;
  std::vector<double> sums_;
  std::unordered_map<int32_t, std::string> waiting_;  // By the targets' block.
  size_t waiting_count_ = 0;
};

// Has each node, and with the first of a block, the block's scores.
std::unique_ptr<Reducer> MakeScoredNodeReducer(const ReduceTask& task) {
  return ReduceWith(MapFileWriter(task.OutputPart(kGraphNodes), GraphNode::kJavaClass, Compression::kNone),
                    [scores = std::string(), used = size_t{0}](std::string_view url, Values& values,
                                                               MapFileWriter& out) mutable {
                      values.Next();
                      auto node = Decode<GraphNode>(values.Value());
                      if (values.Next()) {
                        scores = values.Value();
                        used = 0;
                      }
                      node.score = DataInput(std::string_view(scores).substr(used)).Float();
                      used += sizeof(float);
                      out.Append(url, Encode(node));
                    });
}

void DefineRankRound(Job& job, const Config&, const RankRound& round) {
  job.make_mapper = MakeCopyingMapper;
  job.make_reducer = [&round](const ReduceTask& task) { return std::make_unique<RankReducer>(round, task); };
}

void DefineScoring(Job& job, const Config&) {
  job.make_mapper = MakeCopyingMapper;
  job.make_reducer = MakeScoredNodeReducer;
}

}  // namespace

int64_t RankLinks(const std::string& graph, const Config& config, JobRunner& runner) {
  const int64_t rounds = config.Int("link.analyze.num.iterations", 10, 0, 10'000);
  RankRound round{.initial_score = config.Double("link.analyze.initial.score", 1, 0, 1e9),
                  .damping = config.Double("link.analyze.damping.factor", 0.85, 0, 1)};
  const JobInput nodes{JobInput::Kind::kSorted, GraphTable(graph, kGraphNodes), GraphNode::kJavaClass};
  const LockedDirectory directory(graph);
  const int64_t node_count = WriteNodeBlocks(graph, directory.Work(), config, runner);
  if (node_count == 0) throw Error(fmt::format("the web graph at {} has no links", graph));
  round.base_share = 1 / static_cast<double>(node_count);

  const auto table = [&](const std::string& name) {
    return JobInput{JobInput::Kind::kMapped, JoinPath(directory.Work(), name), kBlockClass};
  };
  Job job{.inputs = {table("blocks")}, .partitions = PartFiles(nodes.path).size()};
  for (; round.number <= rounds; ++round.number) {
    round.is_last = round.number == rounds;
    job.name = fmt::format("linkrank, round {} of {}", round.number, rounds);
    SetTasks<DefineRankRound>(job, config, round);
    runner.Run(job, directory.Work());
    if (round.number > 0) RemoveAll(job.inputs[1].path);
    job.inputs = {table("blocks"), table(std::to_string(round.number))};
  }

  job.name = "linkrank, scoring";
  job.inputs[0] = nodes;
  SetTasks<DefineScoring>(job, config);
  runner.Run(job, directory.Work());
  directory.Publish(kGraphNodes);
  return node_count;
}

}  // namespace nuthatch
