#include <fmt/core.h>

#include "base/error.h"
#include "cli/commands.h"
#include "deploy/placing/keeper.h"
#include "rpc/node/node_server.h"
#include "rpc/node/node_store.h"
#include "rpc/transport/addresses.h"
#include "rpc/transport/credentials.h"

namespace nuthatch {
namespace {

int RunNode(Arguments& arguments, Config& config) {
  const std::optional<std::string> directory = arguments.Value("data");
  const std::string address = rpc::ParseAddress(arguments.Value("listen").value_or("7700"), "-listen");
  arguments.Rest({});
  if (!directory) throw UsageError("-data DIR is missing");
  const ClientOptions peers = rpc::DialOptions(config, "node");
  rpc::NodeStore store(*directory);
  const std::jthread keeper = deploy::StartKeeper(store, peers);
  rpc::ServeNode(store, address, config, [](const std::string& bound) {
    fmt::print("Listening on {}\n", bound);
    std::fflush(stdout);
  });
}

}  // namespace

Command NodeCommand() {
  return {"node", "serve the shards that are deployed to this machine",
          "nutch node -data DIR [-listen HOST:PORT]", RunNode};
}

}  // namespace nuthatch
