#pragma once

#include <functional>
#include <string>

namespace nuthatch {
class Config;
}

namespace nuthatch::rpc {

class NodeStore;

// Serves the store at `address` and never returns. Calls `on_ready` with the address once it listens. Throws
// if that is not on loopback and there is no node token.
[[noreturn]] void ServeNode(NodeStore& store, const std::string& address, const Config& config,
                            const std::function<void(const std::string&)>& on_ready);

}  // namespace nuthatch::rpc
