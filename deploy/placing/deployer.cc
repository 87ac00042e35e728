#include "deploy/placing/deployer.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <map>

#include "base/directory.h"
#include "base/error.h"
#include "base/strings.h"
#include "deploy/placing/deploy_plan.h"
#include "deploy/placing/node_update.h"
#include "rpc/transport/addresses.h"
#include "rpc/transport/credentials.h"
#include "shard/manifest.h"
#include "shard/removals.h"

namespace nuthatch::deploy {
namespace {

// An index that has never had a list, such as an old copy, leaves the cluster's as it is.
std::string RemovalsAfter(const rpc::Deployment& current, const std::optional<std::string>& index) {
  // Nodes repeat them in each status.
  constexpr size_t kMostRemovalBytes = 4 << 20;
  if (!index || !Exists(shard::Removals::FileOf(*index))) return current.removals;
  std::string text = shard::Removals::Load(*index).Text();
  if (text.size() <= kMostRemovalBytes) return text;
  throw Error(fmt::format("{} is over 4 MiB, the limit for a cluster; use prefixes, or crawl -exclude",
                          shard::Removals::FileOf(*index)));
}

class Deployer {
 public:
  Deployer(const DeployRequest& request, const Config& config)
      : request_(request),
        options_(rpc::DialOptions(config, "node")),
        addresses_(rpc::ReadServers(request.servers_file)),
        links_(options_) {
    for (const auto* list : {&request.drain, &request.restore}) {
      for (const std::string& address : *list) {
        if (std::count(addresses_.begin(), addresses_.end(), address) == 0)
          throw Error(fmt::format("{} is not in {}", address, request.servers_file));
      }
    }
  }

  std::string Run() {
    const Stopwatch stopwatch;
    std::optional<Source> of_index;
    if (request_.index) of_index = SourceOfIndex(*request_.index);
    std::vector<rpc::NodeReport> nodes = Survey();
    if (!request_.only_plan) TakeLeases(nodes);
    DeployPlan plan = PlanFor(std::move(of_index), nodes);
    if (request_.only_plan) return plan.description;

    if (!request_.drain.empty() && !plan.deployment.previous_release.empty()) {
      Warn(
          "the previous generation is not moved, so -rollback may need the drained node until the next "
          "deploy");
    }
    CopyMeter meter(request_.bytes_per_second);
    while (std::optional<Source> newer = InstallUnlessSuperseded(plan, meter))
      plan = PlanFor(std::move(newer), nodes);
    RequireALiveCopyOfEach(plan.deployment);
    Activate(plan.deployment);
    return plan.description + fmt::format("Copied {} bytes and switched in {}\n",
                                          WithCommas(static_cast<int64_t>(meter.bytes())),
                                          HumanDuration(stopwatch.Seconds()));
  }

  std::string SendRemovals() {
    std::vector<rpc::NodeReport> nodes = Survey();
    TakeLeases(nodes);
    rpc::Deployment next = NewestDeployment(nodes);
    if (next.epoch == 0) throw Error("nothing has been deployed to these nodes");
    next.removals = RemovalsAfter(next, request_.index);
    next.epoch = next.NextEpoch();
    const size_t switched = Activate(next);
    return fmt::format("{} of {} nodes have the list{}\n", switched, nodes.size(),
                       switched < nodes.size() ? "; the others are not searched until they catch up" : "");
  }

 private:
  std::vector<rpc::NodeReport> Survey() {
    std::vector<rpc::NodeReport> nodes = links_.Reports(addresses_);
    std::map<std::string, std::string> seen;
    for (const rpc::NodeReport& node : nodes) {
      if (node.is_refusing) throw Error(fmt::format("{}: {}", node.address, node.problem));
      if (node.status && !seen.emplace(node.status->node_id, node.address).second) {
        throw Error(fmt::format("{} and {} are the same node", seen[node.status->node_id], node.address));
      }
      if (!node.status) Warn(fmt::format("{} is down: {}", node.address, node.problem));
    }
    if (seen.empty()) throw Error(fmt::format("no node of {} answers", request_.servers_file));
    return nodes;
  }

  DeployPlan PlanFor(std::optional<Source> of_index, const std::vector<rpc::NodeReport>& nodes) {
    DeployPlan plan = MakePlan(links_, request_, std::move(of_index), nodes);
    plan.deployment.removals = RemovalsAfter(NewestDeployment(nodes), request_.index);
    return plan;
  }

  // In one order, so that of two deploys that start together one gets them all. Brings `nodes` up to date.
  void TakeLeases(std::vector<rpc::NodeReport>& nodes) {
    std::map<std::string, rpc::NodeReport*> up;
    for (rpc::NodeReport& node : nodes) {
      if (node.status) up[node.address] = &node;
    }
    for (const auto& [address, node] : up) {
      Try(address, [&, &at = address] { leases_.emplace(at, TakeLease(links_, at, false)); });
      *node = links_.Report(address).wait(links_.dialer().wait_scope());
      if (!leases_.contains(address)) node->status.reset();
      if (!node->status) leases_.erase(address);
    }
  }

  // A node that has gone is left behind; any other fault ends the deploy.
  void Try(const std::string& address, const std::function<void()>& step) {
    try {
      step();
    } catch (const kj::Exception& error) {
      const std::string problem = fmt::format("{}: {}", address, rpc::CauseOf(error));
      if (error.getType() != kj::Exception::Type::DISCONNECTED) throw Error(problem);
      Warn(problem + "; it catches up when it returns");
      leases_.erase(address);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", address, error.what()));
    }
  }

  // On HDFS, an indexer that goes on removes files from under a deploy. Returns its new generation if so;
  // what has arrived of that is not copied again.
  std::optional<Source> InstallUnlessSuperseded(const DeployPlan& plan, CopyMeter& meter) {
    constexpr int kMostFreshStarts = 5;
    try {
      InstallEverywhere(plan, meter);
      return std::nullopt;
    } catch (const Error&) {
      if (plan.source.origin.empty() || ++fresh_starts_ > kMostFreshStarts) throw;
      Source now = SourceOfIndex(plan.source.origin);
      if (now.release.Id() == plan.deployment.release) throw;
      Log("The index has a newer generation, which is deployed instead");
      return now;
    }
  }

  void InstallEverywhere(const DeployPlan& plan, CopyMeter& meter) {
    std::map<std::string, std::future<void>> copies;
    for (const rpc::Member& member : plan.deployment.members) {
      if (!leases_.contains(member.address)) continue;
      copies[member.address] = std::async(std::launch::async, [&, lease = leases_.at(member.address).number] {
        rpc::NodeLinks own(options_);
        try {
          InstallShards(own, member, lease, plan.source, meter);
        } catch (const kj::Exception& error) {
          throw kj::cp(error);  // KJ's own exception object may not leave its thread.
        }
      });
    }
    for (auto& [address, copy] : copies) {
      while (copy.wait_for(std::chrono::seconds(2)) != std::future_status::ready) RenewLeases();
    }
    for (auto& [address, copy] : copies) Try(address, [&done = copy] { done.get(); });
  }

  // A lease that is lost shows at its next use.
  void RenewLeases() {
    auto calls = kj::heapArrayBuilder<kj::Promise<void>>(leases_.size());
    for (const auto& [address, lease] : leases_) {
      auto request = links_.Node(address).renewRequest();
      request.setLease(lease.number);
      calls.add(links_.dialer()
                    .Within(rpc::NodeLinks::kStatusTime, request.send().ignoreResult())
                    .catch_([](kj::Exception&&) {}));
    }
    kj::joinPromises(calls.finish()).wait(links_.dialer().wait_scope());
  }

  void RequireALiveCopyOfEach(const rpc::Deployment& deployment) {
    std::vector<std::string> installed;
    installed.reserve(leases_.size());
    for (const auto& [address, lease] : leases_) installed.push_back(address);
    const std::vector<rpc::NodeReport> nodes = links_.Reports(installed);
    for (const rpc::NodeReport& node : nodes) {
      if (!node.status) leases_.erase(node.address);
    }
    for (uint32_t shard = 0; shard < deployment.shard_bytes.size(); ++shard) {
      const bool is_live =
          std::any_of(deployment.members.begin(), deployment.members.end(), [&](const rpc::Member& member) {
            return leases_.contains(member.address) &&
                   std::binary_search(member.shards.begin(), member.shards.end(), shard);
          });
      if (!is_live)
        throw Error(fmt::format("no node that is up has {}, so nothing was switched; run it again",
                                shard::ShardName(shard)));
    }
  }

  // Returns the number of nodes that have switched.
  size_t Activate(const rpc::Deployment& deployment) {
    size_t switched = 0;
    for (const auto& [address, lease] : leases_) {
      try {
        ActivateOn(links_, address, lease.number, deployment);
        ++switched;
      } catch (const kj::Exception& error) {
        Warn(fmt::format("{} has not switched: {}", address, rpc::CauseOf(error)));
      }
    }
    if (switched == 0) throw Error("no node has confirmed the switch");
    return switched;
  }

  const DeployRequest& request_;
  ClientOptions options_;
  std::vector<std::string> addresses_;
  rpc::NodeLinks links_;
  std::map<std::string, HeldLease> leases_;  // Of the nodes that are still with us.
  int fresh_starts_ = 0;
};

}  // namespace

std::string Deploy(const DeployRequest& request, const Config& config) {
  return Deployer(request, config).Run();
}

std::string DeployRemovals(const std::string& index, const std::string& servers_file, const Config& config) {
  return Deployer({.servers_file = servers_file, .index = index}, config).SendRemovals();
}

}  // namespace nuthatch::deploy
