#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "base/latest.h"
#include "rpc/broker/backend.h"

namespace nuthatch::rpc {

// Asks each node for its status several times a second, on a thread of its own. That is all that a broker
// knows. Thread-safe.
class ClusterWatch {
 public:
  // Returns once the nodes have answered, or have had a moment to.
  ClusterWatch(std::string servers_file, const ClientOptions& options);

  std::shared_ptr<const ClusterView> View() const { return view_.Get(); }

  // A node that was slow or failed is the last choice for a while.
  void Suspect(const std::string& address);
  bool IsSuspect(const std::string& address) const;

 private:
  class Poller;

  std::string servers_file_;
  Latest<ClusterView> view_;
  mutable std::mutex mutex_;
  std::map<std::string, int64_t> suspect_until_;
  std::jthread thread_;
};

}  // namespace nuthatch::rpc
