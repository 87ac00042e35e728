#include "crawler/webgraph/node_blocks.h"

#include "base/directory.h"
#include "crawler/db/lambda_tasks.h"
#include "crawler/webgraph/graph_records.h"
#include "crawler/webgraph/link_votes.h"
#include "mapreduce/recipe.h"

namespace nuthatch {
namespace {

constexpr size_t kLinkRecordBytes = 64 << 10;

// Both jobs have the nodes as their first input, in the same partitions, so they number them alike.
class NodeNumbers {
 public:
  NodeNumbers(size_t partition, size_t partitions) : partition_(partition), partitions_(partitions) {}

  std::string Next() {
    std::string number;
    AppendBigEndian(number, static_cast<uint32_t>(count_ / kNodesInBlock * partitions_ + partition_));
    AppendBigEndian(number, static_cast<uint16_t>(count_++ % kNodesInBlock));
    return number;
  }

 private:
  size_t partition_;
  size_t partitions_;
  size_t count_ = 0;
};

bool TakeNode(Values& values) { return values.Next() && values.Input() == 0; }

// Has each node, and then the numbers of its targets.
class BlockReducer final : public Reducer {
 public:
  BlockReducer(const ReduceTask& task, size_t partitions)
      : numbers_(task.partition, partitions),
        out_(task.OutputPart("blocks"), kBlockClass, Compression::kNone),
        nodes_(task.counters["nodes"]) {}

  void Reduce(std::string_view url, Values& values) override {
    if (!TakeNode(values)) return;
    const std::string number = numbers_.Next();
    if (!number.starts_with(block_) || block_.empty()) {
      EndBlock();
      block_ = number.substr(0, kBlockNumberBytes);
      first_url_ = url;
    }
    ++size_;
    ++nodes_;
    const int32_t outlinks = Decode<GraphNode>(values.Value()).outlinks;
    targets_.clear();
    while (values.Next()) targets_ += values.Value();
    if (targets_.empty()) return;
    DataOutput links(links_);
    links.Bytes(std::string_view(number).substr(kBlockNumberBytes));
    links.Int(outlinks);
    links.Text(targets_);
    if (links_.size() >= kLinkRecordBytes) WriteLinks();
  }

  void Finish() override {
    EndBlock();
    out_.Close();
  }

 private:
  void WriteLinks() {
    out_.Append(block_, static_cast<char>(BlockRecord::kLinks) + std::exchange(links_, {}));
  }

  void EndBlock() {
    if (size_ == 0) return;
    WriteLinks();
    std::string head(1, static_cast<char>(BlockRecord::kHead));
    DataOutput(head).Int(std::exchange(size_, 0));
    out_.Append(block_, head + first_url_);
  }

  NodeNumbers numbers_;
  SequenceWriter out_;
  int64_t& nodes_;
  std::string block_;
  std::string first_url_;
  int32_t size_ = 0;
  std::string links_;
  std::string targets_;
};

// For each link that counts, the target's number under the source's URL.
void DefineNumbering(Job& job, const Config& config) {
  job.make_reducer = [votes = LinkVotes(config), partitions = job.partitions](const ReduceTask& task) {
    return ReduceWith(SequenceWriter(task.OutputPart("targets"), kBlockClass, Compression::kNone),
                      [votes = votes, numbers = NodeNumbers(task.partition, partitions)](
                          std::string_view url, Values& values, SequenceWriter& out) mutable {
                        if (!TakeNode(values)) return;
                        const std::string number = numbers.Next();
                        votes.BeginPage(url);
                        while (values.Next()) {
                          const std::string_view from = Decode<GraphLink>(values.Value()).url;
                          if (votes.IsFirst(from)) out.Append(from, number);
                        }
                      });
  };
}

void DefineBlocks(Job& job, const Config&) {
  job.make_mapper = MakeCopyingMapper;
  job.make_reducer = [partitions = job.partitions](const ReduceTask& task) {
    return std::make_unique<BlockReducer>(task, partitions);
  };
}

}  // namespace

int64_t WriteNodeBlocks(const std::string& graph, const std::string& work, const Config& config,
                        JobRunner& runner) {
  const JobInput nodes{JobInput::Kind::kSorted, GraphTable(graph, kGraphNodes), GraphNode::kJavaClass};
  const size_t partitions = PartFiles(nodes.path).size();
  Job job{
      .name = "linkrank, numbering",
      .inputs = {nodes, {JobInput::Kind::kSorted, GraphTable(graph, kGraphInlinks), GraphLink::kJavaClass}},
      .partitions = partitions};
  SetTasks<DefineNumbering>(job, config);
  runner.Run(job, work);

  job.inputs[1] = {JobInput::Kind::kMapped, JoinPath(work, "targets"), kBlockClass};
  SetTasks<DefineBlocks>(job, config);
  const Counters counters = runner.Run(job, work);
  RemoveAll(job.inputs[1].path);
  return CounterValue(counters, "nodes");
}

}  // namespace nuthatch
