#pragma once

#include <node_v1.capnp.h>

#include <map>

#include "rpc/client/dialer.h"
#include "rpc/node/deployment.h"

namespace nuthatch::rpc {

// One thread's connections to nodes. As with a Dialer, a thread may have only one at a time.
class NodeLinks {
 public:
  // A node that takes longer to give its status counts as down.
  static constexpr std::chrono::seconds kStatusTime{2};

  explicit NodeLinks(ClientOptions options) : dialer_(std::move(options)) {}

  Dialer& dialer() { return dialer_; }

  // Connects on first use.
  wire::Node::Client Node(const std::string& address);

  // Whether the next call would go over a connection that has been used before.
  bool IsConnected(const std::string& address) const { return links_.contains(address); }

  // Fails the calls that are under way. The next one connects anew.
  void HangUp(const std::string& address) { links_.erase(address); }

  // Waits for a call, for at most `limit`.
  template <typename Results>
  capnp::Response<Results> Wait(std::chrono::microseconds limit, capnp::RemotePromise<Results>&& call) {
    return dialer_.Within<capnp::Response<Results>>(limit, kj::mv(call)).wait(dialer_.wait_scope());
  }

  // Never fails. Hangs up on a node that gives no status.
  kj::Promise<NodeReport> Report(const std::string& address, std::chrono::microseconds limit = kStatusTime);

  // Asks them all at once, and waits.
  std::vector<NodeReport> Reports(const std::vector<std::string>& addresses,
                                  std::chrono::microseconds limit = kStatusTime);

 private:
  struct Link {
    kj::Own<Connection> connection;
    wire::Node::Client node;
  };

  Dialer dialer_;
  std::map<std::string, Link> links_;
};

}  // namespace nuthatch::rpc
