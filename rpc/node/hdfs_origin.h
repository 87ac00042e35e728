#pragma once

#include <string>

#include "rpc/node/deployment.h"

namespace nuthatch::rpc {

inline constexpr size_t kMostPulledBytes = 16 << 20;

// A piece of a shard's file in the index at `origin`. It throws an Error unless that is on a file system that
// this machine's own Hadoop configuration names, so a deployer cannot have a node read its local disk, or
// take its credentials to another host.
std::string PullPiece(const std::string& origin, uint32_t shard, const ReleaseFile& file, uint64_t offset,
                      size_t count);

}  // namespace nuthatch::rpc
