#pragma once

#include <list>

#include "rpc/broker/cluster_watch.h"
#include "rpc/node/node_links.h"
#include "rpc/node/question.h"

namespace nuthatch::rpc {

// Puts the phases of one query to one replica of each shard, all in one release. It turns to another replica
// when one fails, and also when one is slow, and takes the first answer.
class FanOut {
 public:
  struct Pace {
    std::chrono::microseconds hedge_after;
    int64_t deadline;  // In steady microseconds.
    size_t turn;       // Spreads queries over the replicas.
  };

  struct Reply {
    ShardNumbers shards;
    Answer answer;
  };

  FanOut(ClusterWatch& watch, NodeLinks& links, Pace pace);

  const ClusterView& view() const { return *view_; }

  // The shards that no phase has missed.
  const ShardNumbers& shards() const { return shards_; }
  std::vector<std::string> MissingShards() const;

  // How many phases have called nodes.
  size_t rounds() const { return rounds_; }

  // Each shard asked about is in one reply, or becomes missing. Throws QueryError for a node's refusal, and
  // SearchError if a shard is missed because its nodes are overloaded.
  std::vector<Reply> Ask(const Question& question, const ShardNumbers& shards);

  // The same, if one node holds every shard and it or another such node answers.
  std::optional<Answer> AskOneNode(const Question& question);

 private:
  struct Call {
    enum class State { kWaiting, kAnswered, kFailed, kSpent };

    size_t node;
    ShardNumbers shards;
    int64_t sent_at;
    bool is_on_old_connection;
    State state = State::kWaiting;
    kj::Maybe<capnp::Response<wire::Node::AskResults>> response;
    kj::Maybe<kj::Exception> error;
    kj::Promise<void> pending = nullptr;
  };

  void AskAfterAbsentNodes();
  std::vector<Reply> Gather(const Question& question, ShardNumbers& open, bool keeps_together);
  void SendCalls(const Question& question, const ShardNumbers& open, bool keeps_together);
  std::optional<size_t> ChooseNode(uint32_t shard, const std::vector<ShardNumbers>& planned,
                                   bool keeps_together) const;
  void Send(const Question& question, size_t node, ShardNumbers shards);
  void WaitForNews();
  void TakeNews(Phase phase, ShardNumbers& open, std::vector<Reply>& replies);
  void NoteFailure(Call& call, const kj::Exception& error);
  const std::string& AddressOf(size_t node) const { return view_->nodes[node].address; }

  ClusterWatch& watch_;
  NodeLinks& links_;
  Pace pace_;
  std::shared_ptr<const ClusterView> view_;
  std::vector<std::vector<size_t>> holders_;  // By shard.
  std::vector<bool> is_suspect_;              // By node.
  ShardNumbers shards_;
  size_t rounds_ = 0;
  bool met_overload_ = false;
  kj::Own<kj::PromiseFulfiller<void>> wake_;
  std::list<Call> calls_;  // Of the current phase.
};

}  // namespace nuthatch::rpc
