#pragma once

// What nodes store and tell about the shards that they serve. Each record travels and rests as JSON.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nuthatch::rpc {

using ShardNumbers = std::vector<uint32_t>;  // Ascending.

struct ReleaseFile {
  std::string name;
  bool is_side = false;  // In the shard's side directory, not its Lucene one.
  uint64_t bytes = 0;
  std::string hash;
};

// One generation of one index, file by file.
struct Release {
  std::string manifest;
  std::vector<std::vector<ReleaseFile>> shards;

  // A hash of all of it.
  std::string Id() const;
  std::vector<uint64_t> ShardBytes() const;

  // Throws an Error unless every name and hash is a plain file name, and the manifest has as many shards.
  void Validate() const;
};

struct Member {
  std::string address;
  bool is_drained = false;
  ShardNumbers shards;
};

// Which release the cluster serves, and where. The one with the highest epoch is the truth.
struct Deployment {
  uint64_t epoch = 0;  // 0 before the first.
  std::string release;
  std::string previous_release;  // For a rollback; may be empty.
  std::string manifest;
  std::vector<uint64_t> shard_bytes;
  uint32_t replicas = 0;  // As asked for; 0 for the default.
  std::vector<Member> members;
  std::string removals;  // The text of a shard::Removals. It holds for every release.

  const Member* Find(std::string_view address) const;
  bool IsNewerThan(const Deployment& other) const;
  uint64_t NextEpoch() const;
};

struct Holding {
  std::string release;
  uint64_t generation = 0;
  ShardNumbers shards;
};

struct NodeStatus {
  std::string node_id;  // Of the running process.
  Deployment deployment;
  std::vector<Holding> holdings;  // What it can search.
  uint64_t used_bytes = 0;
  uint64_t free_bytes = 0;
  // A copy under way.
  ShardNumbers arriving;
  uint64_t copied_bytes = 0;
  uint64_t bytes_to_copy = 0;

  bool Holds(std::string_view release, uint32_t shard) const;

  // False if it may show a page that `wanted` hides.
  bool HidesRemovalsOf(const Deployment& wanted) const;
};

// What a node last said of itself, or why it said nothing.
struct NodeReport {
  std::string address;
  std::optional<NodeStatus> status;
  std::string problem;
  bool is_refusing = false;  // It is there, but turned us away.
  bool is_silent = false;    // It did not even refuse the connection in time.
};

// The newest that any of them has; its epoch is 0 if there is none.
Deployment NewestDeployment(const std::vector<NodeReport>& reports);

// What a node keeps across restarts.
struct NodeState {
  uint32_t format = 1;
  std::string address;  // As the deployment spells it.
  Deployment deployment;
};

// Throws an Error unless it has the form of a shard::ContentHash.
void RequireHash(std::string_view hash);

// For Release, Deployment, NodeStatus and NodeState. FromJson throws an Error that names `source`.
template <typename Record>
std::string ToJson(const Record& record);
template <typename Record>
Record FromJson(std::string_view text, std::string_view source);

}  // namespace nuthatch::rpc
