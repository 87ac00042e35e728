#include "rpc/node/node_links.h"

#include "base/clock.h"
#include "rpc/client/search_wire.h"

namespace nuthatch::rpc {

wire::Node::Client NodeLinks::Node(const std::string& address) {
  auto found = links_.find(address);
  if (found == links_.end()) {
    kj::Own<Connection> connection = dialer_.Dial(address);
    auto node = connection->Open<wire::NodeGate>(dialer_.options().token).getNode();
    found = links_.emplace(address, Link{kj::mv(connection), kj::mv(node)}).first;
  }
  return found->second.node;
}

kj::Promise<NodeReport> NodeLinks::Report(const std::string& address, std::chrono::microseconds limit) {
  auto status = Node(address).statusRequest().send().then([address](auto&& response) {
    return NodeReport{address, FromJson<NodeStatus>(StringOf(response.getStatus()), "its status")};
  });
  return dialer_.Within(limit, kj::mv(status))
      .catch_([this, address, limit, since = Stopwatch()](kj::Exception&& error) {
        HangUp(address);
        const bool is_remote = error.getDescription().startsWith("remote exception");
        return NodeReport{address, std::nullopt, CauseOf(error), is_remote,
                          since.Micros() > limit.count() / 2};
      });
}

std::vector<NodeReport> NodeLinks::Reports(const std::vector<std::string>& addresses,
                                           std::chrono::microseconds limit) {
  auto pending = kj::heapArrayBuilder<kj::Promise<NodeReport>>(addresses.size());
  for (const std::string& address : addresses) pending.add(Report(address, limit));
  kj::Array<NodeReport> reports = kj::joinPromises(pending.finish()).wait(dialer_.wait_scope());
  return {std::make_move_iterator(reports.begin()), std::make_move_iterator(reports.end())};
}

}  // namespace nuthatch::rpc
