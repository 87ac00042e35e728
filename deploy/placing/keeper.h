#pragma once

#include <thread>

#include "nuthatch/client.h"

namespace nuthatch::rpc {
class NodeStore;
}

namespace nuthatch::deploy {

// Runs beside a node. Whenever that is the first member that is up and has the newest deployment, it brings
// the members that are behind up to it, from whichever nodes have their shards.
std::jthread StartKeeper(const rpc::NodeStore& store, ClientOptions options);

}  // namespace nuthatch::deploy
