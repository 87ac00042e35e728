#include "rpc/broker/cluster_watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <set>
#include <utility>

#include "base/clock.h"
#include "base/error.h"
#include "base/progress.h"
#include "rpc/node/node_links.h"
#include "rpc/transport/addresses.h"

namespace nuthatch::rpc {

class ClusterWatch::Poller {
 public:
  Poller(ClusterWatch& watch, const ClientOptions& options) : watch_(watch), links_(options) {}

  void Run(const std::stop_token& stop, std::promise<void> started) {
    const Stopwatch since_start;
    for (bool has_started = false; !stop.stop_requested();) {
      FollowFile();
      FollowMembers();
      for (auto& [address, node] : nodes_) Poll(address, node);
      links_.dialer()
          .After(std::chrono::milliseconds(has_started ? 100 : 2))
          .wait(links_.dialer().wait_scope());
      if (has_started) continue;
      has_started =
          since_start.Seconds() > 0.5 ||
          std::all_of(nodes_.begin(), nodes_.end(), [](const auto& each) { return each.second.is_heard; });
      if (has_started) started.set_value();
    }
  }

 private:
  struct Node {
    NodeReport report;
    bool is_heard = false;
    bool is_asked = false;
    kj::Promise<void> poll = nullptr;
  };

  void FollowFile() {
    try {
      listed_ = ReadServers(watch_.servers_file_);
    } catch (const Error& error) {
      if (std::exchange(file_problem_, error.what()) != error.what()) Warn(file_problem_);
    }
  }

  // A deploy may have used a newer file than ours, so its members are asked too.
  void FollowMembers() {
    std::vector<std::string> addresses = listed_;
    for (const Member& member : members_) {
      if (std::count(addresses.begin(), addresses.end(), member.address) == 0)
        addresses.push_back(member.address);
    }
    if (addresses == addresses_) return;
    addresses_ = std::move(addresses);
    for (const std::string& address : addresses_)
      nodes_.try_emplace(address, Node{{address, {}, "no answer yet"}});
    std::erase_if(nodes_, [&](const auto& each) {
      return std::count(addresses_.begin(), addresses_.end(), each.first) == 0;
    });
    Publish();
  }

  // The listed ones, and any others that are up. One node may go by two addresses.
  std::vector<NodeReport> DistinctNodes() const {
    std::vector<NodeReport> reports;
    std::set<std::string> seen;
    for (const std::string& address : addresses_) {
      const NodeReport& report = nodes_.at(address).report;
      const bool is_listed = std::count(listed_.begin(), listed_.end(), address) > 0;
      if (report.status ? seen.insert(report.status->node_id).second : is_listed) reports.push_back(report);
    }
    return reports;
  }

  void Poll(const std::string& address, Node& node) {
    if (std::exchange(node.is_asked, true)) return;
    node.poll = links_.Report(address)
                    .then([this, &node](NodeReport report) {
                      if (!report.status && (node.report.status || !node.is_heard))
                        Warn(fmt::format("node {} is down: {}", report.address, report.problem));
                      if (report.status && !node.report.status && node.is_heard)
                        Log(fmt::format("Node {} is up", report.address));
                      node.report = std::move(report);
                      node.is_heard = true;
                      node.is_asked = false;
                      Publish();
                    })
                    .eagerlyEvaluate([&node](kj::Exception&&) { node.is_asked = false; });
  }

  void Publish() {
    const std::shared_ptr<const ClusterView> before = watch_.View();
    auto view = std::make_shared<ClusterView>(ClusterView{before->deployment, before->manifest});
    view->nodes = DistinctNodes();
    if (const Deployment newest = NewestDeployment(view->nodes); ShouldFollow(newest, *view)) {
      auto next = std::make_shared<ClusterView>(
          ClusterView{newest, shard::ParseManifest(newest.manifest, "a deployment"), view->nodes});
      members_ = newest.members;
      // Nodes are heard at different moments, so a new deployment's shards are given time to show.
      if (!waiting_) waiting_.emplace();
      if (next->MissingShards().empty() || before->deployment.epoch == 0 || waiting_->Seconds() > 3) {
        if (newest.release != before->deployment.release)
          Log(fmt::format("Serving generation {}", next->manifest.generation));
        view = std::move(next);
        waiting_.reset();
      }
    }
    watch_.view_.Set(std::move(view));
  }

  // An older one counts only if no node has anything of ours, as after a cluster is started afresh.
  static bool ShouldFollow(const Deployment& newest, const ClusterView& view) {
    if (newest.IsNewerThan(view.deployment)) return true;
    return newest.epoch > 0 && newest.release != view.deployment.release &&
           view.MissingShards().size() == view.manifest.shards.size() &&
           std::all_of(view.nodes.begin(), view.nodes.end(),
                       [](const NodeReport& node) { return node.status.has_value(); });
  }

  ClusterWatch& watch_;
  NodeLinks links_;
  std::vector<std::string> listed_;
  std::vector<Member> members_;
  std::vector<std::string> addresses_;  // Of both.
  std::map<std::string, Node> nodes_;
  std::string file_problem_;
  std::optional<Stopwatch> waiting_;
};

ClusterWatch::ClusterWatch(std::string servers_file, const ClientOptions& options)
    : servers_file_(std::move(servers_file)) {
  ReadServers(servers_file_);
  view_.Set(std::make_shared<ClusterView>());
  std::promise<void> started;
  const std::future<void> ready = started.get_future();
  thread_ = std::jthread([this, options, started = std::move(started)](const std::stop_token& stop) mutable {
    Poller(*this, options).Run(stop, std::move(started));
  });
  ready.wait();
}

void ClusterWatch::Suspect(const std::string& address) {
  const std::lock_guard lock(mutex_);
  suspect_until_[address] = SteadyMicros() + 1'000'000;
}

bool ClusterWatch::IsSuspect(const std::string& address) const {
  const std::lock_guard lock(mutex_);
  const auto found = suspect_until_.find(address);
  return found != suspect_until_.end() && SteadyMicros() < found->second;
}

}  // namespace nuthatch::rpc
