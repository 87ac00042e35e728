#pragma once

#include <cstdint>
#include <vector>

#include "rpc/node/deployment.h"

namespace nuthatch::deploy {

struct Candidate {
  bool is_up = true;
  bool is_drained = false;
  rpc::ShardNumbers had;  // Its shards so far.
  uint64_t free_bytes = UINT64_MAX;
  std::vector<uint64_t> lacking_bytes;  // By shard: what it would take to copy it here.
};

// Gives each candidate its shards. A shard stays where it was unless that node is drained or full, or a move
// evens out the nodes' bytes. A node that is down keeps its shards, but each shard also gets a node that is
// up. Throws an Error if the nodes lack the room. Precondition: `replicas` is from 1 to the number that are
// not drained.
std::vector<rpc::ShardNumbers> PlaceShards(const std::vector<uint64_t>& shard_bytes,
                                           const std::vector<Candidate>& candidates, uint32_t replicas);

}  // namespace nuthatch::deploy
