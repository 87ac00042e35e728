#include "rpc/node/deployment.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/describe.hpp>
#include <boost/json.hpp>

#include "base/clock.h"
#include "base/error.h"
#include "base/strings.h"
#include "shard/manifest.h"

namespace nuthatch::rpc {

BOOST_DESCRIBE_STRUCT(ReleaseFile, (), (name, is_side, bytes, hash))
BOOST_DESCRIBE_STRUCT(Release, (), (manifest, shards))
BOOST_DESCRIBE_STRUCT(Member, (), (address, is_drained, shards))

BOOST_DESCRIBE_STRUCT(Holding, (), (release, generation, shards))
BOOST_DESCRIBE_STRUCT(NodeStatus, (),
                      (node_id, deployment, holdings, used_bytes, free_bytes, arriving, copied_bytes,
                       bytes_to_copy))
BOOST_DESCRIBE_STRUCT(NodeState, (), (format, address, deployment))

// The form of a deployment that has no removals, which nodes from before there were any also read.
struct Placement {
  uint64_t epoch;
  std::string release;
  std::string previous_release;
  std::string manifest;
  std::vector<uint64_t> shard_bytes;
  uint32_t replicas;
  std::vector<Member> members;
};
BOOST_DESCRIBE_STRUCT(Placement, (),
                      (epoch, release, previous_release, manifest, shard_bytes, replicas, members))

// NOLINTBEGIN(readability-identifier-naming): Boost chooses the name.
void tag_invoke(boost::json::value_from_tag, boost::json::value& json, const Deployment& from) {
  json = boost::json::value_from(Placement{from.epoch, from.release, from.previous_release, from.manifest,
                                           from.shard_bytes, from.replicas, from.members});
  if (!from.removals.empty()) json.as_object()["removals"] = from.removals;
}

Deployment tag_invoke(boost::json::value_to_tag<Deployment>, const boost::json::value& json) {
  auto members = boost::json::value_to<boost::json::object>(json);
  std::string removals;
  if (const auto* text = members.if_contains("removals"))
    removals = boost::json::value_to<std::string>(*text);
  members.erase("removals");
  const auto to = boost::json::value_to<Placement>(boost::json::value(std::move(members)));
  return {to.epoch,       to.release,  to.previous_release, to.manifest,
          to.shard_bytes, to.replicas, to.members,          removals};
}
// NOLINTEND(readability-identifier-naming)

std::string Release::Id() const { return shard::ContentHash(ToJson(*this)); }

std::vector<uint64_t> Release::ShardBytes() const {
  std::vector<uint64_t> sizes(shards.size());
  for (size_t i = 0; i < shards.size(); ++i) {
    for (const ReleaseFile& file : shards[i]) sizes[i] += file.bytes;
  }
  return sizes;
}

void Release::Validate() const {
  if (shard::ParseManifest(manifest, "a release's manifest").shards.size() != shards.size()) {
    throw Error("a release has other shards than its manifest");
  }
  const auto is_plain = [](char c) { return IsAsciiAlpha(c) || IsAsciiDigit(c) || c == '_' || c == '.'; };
  for (const auto& files : shards) {
    for (const auto& [name, is_side, bytes, hash] : files) {
      if (name.empty() || name.size() > 200 || name[0] == '.' ||
          !std::all_of(name.begin(), name.end(), is_plain)) {
        throw Error(fmt::format("\"{:.200}\" is not the name of a shard's file", name));
      }
      RequireHash(hash);
    }
  }
}

const Member* Deployment::Find(std::string_view address) const {
  const auto found =
      std::find_if(members.begin(), members.end(), [&](const Member& m) { return m.address == address; });
  return found == members.end() ? nullptr : &*found;
}

// Deploys that reached different nodes may share an epoch, and then everyone must prefer the same one.
bool Deployment::IsNewerThan(const Deployment& other) const {
  return std::tie(epoch, release) > std::tie(other.epoch, other.release);
}

// By the clock too, so that it outranks an earlier deployment that only a node that is down knows of.
uint64_t Deployment::NextEpoch() const { return std::max<uint64_t>(epoch + 1, NowMillis()); }

bool NodeStatus::Holds(std::string_view release, uint32_t shard) const {
  return std::any_of(holdings.begin(), holdings.end(), [&](const Holding& held) {
    return held.release == release && std::binary_search(held.shards.begin(), held.shards.end(), shard);
  });
}

bool NodeStatus::HidesRemovalsOf(const Deployment& wanted) const {
  return deployment.epoch >= wanted.epoch || deployment.removals == wanted.removals;
}

Deployment NewestDeployment(const std::vector<NodeReport>& reports) {
  Deployment newest;
  for (const NodeReport& report : reports) {
    if (report.status && report.status->deployment.IsNewerThan(newest)) newest = report.status->deployment;
  }
  return newest;
}

void RequireHash(std::string_view hash) {
  if (hash.size() != 32 || hash.find_first_not_of("0123456789abcdef") != std::string_view::npos) {
    throw Error(fmt::format("\"{:.200}\" is not a hash", hash));
  }
}

template <typename Record>
std::string ToJson(const Record& record) {
  return boost::json::serialize(boost::json::value_from(record));
}

template <typename Record>
Record FromJson(std::string_view text, std::string_view source) {
  try {
    return boost::json::value_to<Record>(boost::json::parse(text));
  } catch (const boost::system::system_error& error) {
    throw Error(fmt::format("cannot read {}: {}", source, error.code().message()));
  }
}

template std::string ToJson(const Release&);
template std::string ToJson(const Deployment&);
template std::string ToJson(const NodeStatus&);
template std::string ToJson(const NodeState&);
template Release FromJson(std::string_view, std::string_view);
template Deployment FromJson(std::string_view, std::string_view);
template NodeStatus FromJson(std::string_view, std::string_view);
template NodeState FromJson(std::string_view, std::string_view);

}  // namespace nuthatch::rpc
