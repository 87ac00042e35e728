#include "deploy/placing/deploy_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/strings.h"
#include "deploy/placing/placement.h"
#include "shard/manifest.h"

namespace nuthatch::deploy {
namespace {

using ReleasesById = std::map<std::string, rpc::Release>;

Source SourceInCluster(rpc::NodeLinks& links, const DeployRequest& request, const rpc::Deployment& current,
                       const std::vector<rpc::NodeReport>& nodes) {
  if (current.epoch == 0) throw Error("nothing has been deployed to these nodes; name an index");
  if (request.rollback && current.previous_release.empty())
    throw Error("there is no previous generation to roll back to");
  const std::string& id = request.rollback ? current.previous_release : current.release;
  Source source = SourceOnNodes(links, id, nodes);
  for (uint32_t shard = 0; shard < source.release.shards.size(); ++shard) {
    if (std::none_of(nodes.begin(), nodes.end(),
                     [&](const auto& node) { return node.status && node.status->Holds(id, shard); })) {
      throw Error(fmt::format("no node that is up has {} of that generation; deploy an index instead",
                              shard::ShardName(shard)));
    }
  }
  return source;
}

ReleasesById HeldReleases(rpc::NodeLinks& links, const std::vector<rpc::NodeReport>& nodes) {
  ReleasesById releases;
  for (const rpc::NodeReport& node : nodes) {
    if (!node.status) continue;
    for (const rpc::Holding& held : node.status->holdings) {
      if (!releases.contains(held.release))
        releases[held.release] = SourceOnNodes(links, held.release, nodes).release;
    }
  }
  return releases;
}

std::vector<uint64_t> LackingBytes(const rpc::Release& release, const rpc::NodeReport& node,
                                   const ReleasesById& held) {
  std::set<std::string_view> hashes;
  for (const rpc::Holding& holding : node.status ? node.status->holdings : std::vector<rpc::Holding>()) {
    for (const uint32_t shard : holding.shards) {
      for (const rpc::ReleaseFile& file : held.at(holding.release).shards.at(shard)) hashes.insert(file.hash);
    }
  }
  std::vector<uint64_t> bytes(release.shards.size());
  for (size_t shard = 0; shard < bytes.size(); ++shard) {
    for (const rpc::ReleaseFile& file : release.shards[shard])
      bytes[shard] += hashes.contains(file.hash) ? 0 : file.bytes;
  }
  return bytes;
}

Candidate CandidateOf(const rpc::NodeReport& node, const DeployRequest& request,
                      const rpc::Deployment& current, const rpc::Deployment& next) {
  const auto names = [&](const std::vector<std::string>& list) {
    return std::count(list.begin(), list.end(), node.address) > 0;
  };
  const rpc::Member* member = current.Find(node.address);
  Candidate candidate{
      node.status.has_value(),
      names(request.drain) || (member != nullptr && member->is_drained && !names(request.restore))};
  if (member != nullptr && current.shard_bytes.size() == next.shard_bytes.size())
    candidate.had = member->shards;
  if (!node.status) return candidate;
  candidate.free_bytes = node.status->free_bytes;
  if (request.rollback) {
    candidate.had.clear();
    for (const rpc::Holding& held : node.status->holdings) {
      if (held.release == next.release) candidate.had = held.shards;
    }
  }
  return candidate;
}

std::string DescribeMember(const rpc::Member& member, const Candidate& candidate,
                           const std::vector<uint64_t>& sizes) {
  std::vector<std::string> numbers;
  uint64_t bytes = 0;
  uint64_t lacking = 0;
  for (const uint32_t shard : member.shards) {
    numbers.push_back(std::to_string(shard));
    bytes += sizes[shard];
    lacking += candidate.lacking_bytes[shard];
  }
  const std::string share = numbers.empty() ? "no shards"
                                            : fmt::format("shard{} {} ({})", numbers.size() == 1 ? "" : "s",
                                                          Join(numbers, ", "), HumanBytes(bytes));
  const std::string work = !candidate.is_up    ? "down, and catches up when it returns"
                           : member.is_drained ? "drained"
                                               : HumanBytes(lacking) + " to copy";
  return fmt::format("  {}: {}; {}\n", member.address, share, work);
}

}  // namespace

DeployPlan MakePlan(rpc::NodeLinks& links, const DeployRequest& request, std::optional<Source> of_index,
                    const std::vector<rpc::NodeReport>& nodes) {
  const rpc::Deployment current = NewestDeployment(nodes);
  DeployPlan plan{of_index ? std::move(*of_index) : SourceInCluster(links, request, current, nodes)};
  const rpc::Release& release = plan.source.release;
  rpc::Deployment& next = plan.deployment;
  next = {current.NextEpoch(), release.Id(),         current.release,
          release.manifest,    release.ShardBytes(), request.replicas.value_or(current.replicas)};
  if (next.release == current.release) next.previous_release = current.previous_release;

  const ReleasesById held = HeldReleases(links, nodes);
  std::vector<Candidate> candidates;
  uint32_t usable = 0;
  for (const rpc::NodeReport& node : nodes) {
    candidates.push_back(CandidateOf(node, request, current, next));
    candidates.back().lacking_bytes = LackingBytes(release, node, held);
    usable += candidates.back().is_drained ? 0 : 1;
  }
  if (usable == 0) throw Error("that would drain every node");
  if (request.replicas > usable)
    throw Error(
        fmt::format("{} replicas need as many nodes, and {} can take shards", *request.replicas, usable));
  const uint32_t replicas = std::min(next.replicas == 0 ? 2 : next.replicas, usable);
  std::vector<rpc::ShardNumbers> placed = PlaceShards(next.shard_bytes, candidates, replicas);

  const shard::Manifest manifest = shard::ParseManifest(release.manifest, "the release");
  plan.description = fmt::format("Generation {}: documents {}, shards {}, replicas {}\n", manifest.generation,
                                 WithCommas(static_cast<int64_t>(manifest.LiveDocuments())),
                                 manifest.shards.size(), replicas);
  for (size_t i = 0; i < nodes.size(); ++i) {
    next.members.push_back({nodes[i].address, candidates[i].is_drained, std::move(placed[i])});
    plan.description += DescribeMember(next.members[i], candidates[i], next.shard_bytes);
  }
  return plan;
}

}  // namespace nuthatch::deploy
