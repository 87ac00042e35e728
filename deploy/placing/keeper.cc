#include "deploy/placing/keeper.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "deploy/placing/node_update.h"
#include "rpc/node/node_store.h"

namespace nuthatch::deploy {
namespace {

bool IsBehind(const rpc::NodeStatus& status, const rpc::Member& member, const rpc::Deployment& deployment) {
  return deployment.IsNewerThan(status.deployment) ||
         !std::all_of(member.shards.begin(), member.shards.end(),
                      [&](uint32_t shard) { return status.Holds(deployment.release, shard); });
}

class Keeper {
 public:
  Keeper(const rpc::NodeStore& store, const ClientOptions& options) : store_(store), links_(options) {}

  void Run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      links_.dialer().After(std::chrono::seconds(1)).wait(links_.dialer().wait_scope());
      LookRound(store_.State());
    }
  }

 private:
  struct Setback {
    std::string problem;
    int64_t retry_at = 0;
  };

  void LookRound(const rpc::NodeState& state) {
    const rpc::Deployment& deployment = state.deployment;
    std::vector<std::string> addresses;
    addresses.reserve(deployment.members.size());
    for (const rpc::Member& member : deployment.members) addresses.push_back(member.address);
    const std::vector<rpc::NodeReport> nodes = links_.Reports(addresses);
    if (NewestDeployment(nodes).IsNewerThan(deployment)) return;
    const auto first = std::find_if(nodes.begin(), nodes.end(), [&](const rpc::NodeReport& node) {
      return node.address == state.address ||
             (node.status && !deployment.IsNewerThan(node.status->deployment));
    });
    if (first == nodes.end() || first->address != state.address) return;
    for (size_t i = 0; i < nodes.size(); ++i) {
      const rpc::Member& member = deployment.members[i];
      if (!nodes[i].status || !IsBehind(*nodes[i].status, member, deployment) ||
          SteadyMicros() < setbacks_[member.address].retry_at)
        continue;
      try {
        Repair(member, deployment, nodes);
        setbacks_.erase(member.address);
      } catch (const kj::Exception& error) {
        NoteSetback(member.address, rpc::CauseOf(error));
      } catch (const std::exception& error) {
        NoteSetback(member.address, error.what());
      }
    }
  }

  void Repair(const rpc::Member& member, const rpc::Deployment& deployment,
              const std::vector<rpc::NodeReport>& nodes) {
    const HeldLease lease = TakeLease(links_, member.address, true);
    const std::optional<rpc::NodeStatus> status = links_.Reports({member.address})[0].status;
    if (!status || status->deployment.IsNewerThan(deployment) || !IsBehind(*status, member, deployment))
      return;
    CopyMeter meter(0);
    InstallShards(links_, member, lease.number, SourceOnNodes(links_, deployment.release, nodes), meter);
    ActivateOn(links_, member.address, lease.number, deployment);
    Log(fmt::format("Brought {} up to date, with {}", member.address, HumanBytes(meter.bytes())));
  }

  void NoteSetback(const std::string& address, const std::string& problem) {
    if (problem.starts_with("another deploy")) return;
    Setback& setback = setbacks_[address];
    if (setback.problem != problem) Warn(fmt::format("cannot yet bring {} up to date: {}", address, problem));
    setback = {problem, SteadyMicros() + 5'000'000};
  }

  const rpc::NodeStore& store_;
  rpc::NodeLinks links_;
  std::map<std::string, Setback> setbacks_;
};

}  // namespace

std::jthread StartKeeper(const rpc::NodeStore& store, ClientOptions options) {
  return std::jthread([&store, options = std::move(options)](const std::stop_token& stop) {
    Keeper(store, options).Run(stop);
  });
}

}  // namespace nuthatch::deploy
