#include "rpc/broker/fan_out.h"

#include <algorithm>
#include <numeric>

#include "base/clock.h"
#include "searcher/query_error.h"

namespace nuthatch::rpc {
namespace {

bool HasShard(const ShardNumbers& shards, uint32_t shard) {
  return std::binary_search(shards.begin(), shards.end(), shard);
}

bool IsUpIn(const ClusterView& view, const std::string& address) {
  return std::any_of(view.nodes.begin(), view.nodes.end(),
                     [&](const NodeReport& node) { return node.status && node.address == address; });
}

}  // namespace

FanOut::FanOut(ClusterWatch& watch, NodeLinks& links, Pace pace)
    : watch_(watch), links_(links), pace_(pace), view_(watch.View()), shards_(view_->manifest.shards.size()) {
  if (view_->deployment.epoch == 0) {
    throw SearchError(SearchError::Kind::kUnavailable, "no node that is up has been deployed to");
  }
  std::iota(shards_.begin(), shards_.end(), 0);
  for (const uint32_t shard : shards_) holders_.push_back(view_->Holders(shard));
  for (const NodeReport& node : view_->nodes) {
    is_suspect_.push_back(watch.IsSuspect(node.address));
    if (!node.status) links.HangUp(node.address);
  }
  if (std::any_of(holders_.begin(), holders_.end(), [](const auto& nodes) { return nodes.empty(); }))
    AskAfterAbsentNodes();
}

// The view is a moment old, and a node that has just come back may hold the shard that it lacks. Silent nodes
// are not asked, since every query would wait for them.
void FanOut::AskAfterAbsentNodes() {
  std::vector<std::string> absent;
  for (const NodeReport& node : view_->nodes) {
    if (!node.status && !node.is_silent) absent.push_back(node.address);
  }
  for (const NodeReport& report : links_.Reports(absent, pace_.hedge_after)) {
    if (!report.status) continue;
    auto view = std::make_shared<ClusterView>(*view_);
    *std::find_if(view->nodes.begin(), view->nodes.end(),
                  [&](const NodeReport& node) { return node.address == report.address; }) = report;
    view_ = std::move(view);
    for (const uint32_t shard : shards_) holders_[shard] = view_->Holders(shard);
  }
}

std::vector<std::string> FanOut::MissingShards() const {
  std::vector<std::string> missing;
  for (uint32_t shard = 0; shard < holders_.size(); ++shard) {
    if (!HasShard(shards_, shard)) missing.push_back(shard::ShardName(shard));
  }
  return missing;
}

std::vector<FanOut::Reply> FanOut::Ask(const Question& question, const ShardNumbers& shards) {
  ShardNumbers open = shards;
  std::vector<Reply> replies = Gather(question, open, false);
  if (!open.empty() && met_overload_) {
    throw SearchError(SearchError::Kind::kOverloaded,
                      "the search nodes have too many queries waiting; try again shortly");
  }
  std::erase_if(shards_, [&](uint32_t shard) { return HasShard(open, shard); });
  return replies;
}

std::optional<Answer> FanOut::AskOneNode(const Question& question) {
  // Only where every shard has the same holders can any of them stand in for another.
  if (!std::equal(holders_.begin() + 1, holders_.end(), holders_.begin())) return std::nullopt;
  ShardNumbers open = shards_;
  std::vector<Reply> replies = Gather(question, open, true);
  if (!replies.empty()) return std::move(replies[0].answer);
  if (!met_overload_) shards_.clear();
  return std::nullopt;
}

std::vector<FanOut::Reply> FanOut::Gather(const Question& question, ShardNumbers& open, bool keeps_together) {
  const auto drop_calls = kj::defer([this] { calls_.clear(); });
  const auto is_waiting = [](const Call& call) { return call.state == Call::State::kWaiting; };
  std::vector<Reply> replies;
  met_overload_ = false;
  if (!open.empty()) ++rounds_;
  while (!open.empty() && SteadyMicros() < pace_.deadline) {
    SendCalls(question, open, keeps_together);
    if (std::none_of(calls_.begin(), calls_.end(), is_waiting)) break;
    WaitForNews();
    TakeNews(question.phase, open, replies);
  }
  return replies;
}

// Calls another node for each open shard that has no call under way, or only overdue ones.
void FanOut::SendCalls(const Question& question, const ShardNumbers& open, bool keeps_together) {
  const int64_t overdue = SteadyMicros() - pace_.hedge_after.count();
  std::vector<ShardNumbers> planned(view_->nodes.size());
  for (const uint32_t shard : open) {
    const bool is_in_hand = std::any_of(calls_.begin(), calls_.end(), [&](const Call& call) {
      return call.state == Call::State::kWaiting && call.sent_at > overdue && HasShard(call.shards, shard);
    });
    if (is_in_hand) continue;
    if (const std::optional<size_t> node = ChooseNode(shard, planned, keeps_together))
      planned[*node].push_back(shard);
  }
  for (size_t node = 0; node < planned.size(); ++node) {
    if (!planned[node].empty()) Send(question, node, std::move(planned[node]));
  }
}

// Each call costs a round trip, so a node that is being called anyway is preferred.
std::optional<size_t> FanOut::ChooseNode(uint32_t shard, const std::vector<ShardNumbers>& planned,
                                         bool keeps_together) const {
  const auto cost = [&](size_t node) {
    return std::tuple(is_suspect_[node] && !(keeps_together && !planned[node].empty()), planned[node].empty(),
                      (node + pace_.turn) % planned.size());
  };
  std::optional<size_t> best;
  for (const size_t node : holders_[shard]) {
    const bool is_tried = std::any_of(calls_.begin(), calls_.end(), [&](const Call& call) {
      return call.node == node && call.state != Call::State::kSpent && HasShard(call.shards, shard);
    });
    if (!is_tried && (!best || cost(node) < cost(*best))) best = node;
  }
  return best;
}

void FanOut::Send(const Question& question, size_t node, ShardNumbers shards) {
  Call& call =
      calls_.emplace_back(Call{node, std::move(shards), SteadyMicros(), links_.IsConnected(AddressOf(node))});
  auto request = links_.Node(AddressOf(node)).askRequest();
  WriteQuestion(question, call.shards, request.initQuestion());
  const auto answered = [this, &call](capnp::Response<wire::Node::AskResults>&& response) {
    call.response = kj::mv(response);
    wake_->fulfill();
  };
  call.pending = request.send().then(kj::cp(answered)).eagerlyEvaluate([this, &call](kj::Exception&& error) {
    call.error = kj::mv(error);
    wake_->fulfill();
  });
}

void FanOut::WaitForNews() {
  auto news = kj::newPromiseAndFulfiller<void>();
  wake_ = kj::mv(news.fulfiller);
  news.promise.exclusiveJoin(links_.dialer().After(pace_.hedge_after / 2)).wait(links_.dialer().wait_scope());
}

void FanOut::TakeNews(Phase phase, ShardNumbers& open, std::vector<Reply>& replies) {
  // An answer is for all its shards together, so it is of no use once another has covered one of them.
  const auto is_wanted = [&](const Call& call) {
    return std::includes(open.begin(), open.end(), call.shards.begin(), call.shards.end());
  };
  for (Call& call : calls_) {
    if (call.state != Call::State::kWaiting || !is_wanted(call)) continue;
    KJ_IF_MAYBE (response, call.response) {
      if (response->hasRefusal()) throw searcher::QueryError(response->getRefusal().cStr());
      replies.push_back({call.shards, ReadAnswer(phase, response->getAnswer())});
      std::erase_if(open, [&](uint32_t shard) { return HasShard(call.shards, shard); });
      call.state = Call::State::kAnswered;
    } else KJ_IF_MAYBE (error, call.error) {
      NoteFailure(call, *error);
    } else if (SteadyMicros() - call.sent_at > pace_.hedge_after.count()) {
      is_suspect_[call.node] = true;
      watch_.Suspect(AddressOf(call.node));
      if (!IsUpIn(*watch_.View(), AddressOf(call.node))) call.state = Call::State::kFailed;
    }
  }
  for (Call& call : calls_) {
    if (call.state == Call::State::kWaiting && !is_wanted(call)) call.state = Call::State::kSpent;
  }
}

void FanOut::NoteFailure(Call& call, const kj::Exception& error) {
  const bool is_overload = error.getType() == kj::Exception::Type::OVERLOADED;
  met_overload_ |= is_overload;
  if (!is_overload) links_.HangUp(AddressOf(call.node));
  // A connection may have broken long ago, so its node gets one more call on a new one.
  if (call.is_on_old_connection && !is_overload) {
    call.state = Call::State::kSpent;
    return;
  }
  call.state = Call::State::kFailed;
  is_suspect_[call.node] = true;
  watch_.Suspect(AddressOf(call.node));
}

}  // namespace nuthatch::rpc
