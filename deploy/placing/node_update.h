#pragma once

#include <atomic>
#include <mutex>

#include "base/progress.h"
#include "deploy/placing/source.h"

// The steps that bring one node to a deployment. A fault of the node or the link throws a kj::Exception,
// which is DISCONNECTED if the node has gone.

namespace nuthatch::deploy {

// Counts the bytes of all of one deploy's copies, and holds them to a rate. Thread-safe.
class CopyMeter {
 public:
  // 0 for no limit.
  explicit CopyMeter(uint64_t bytes_per_second) : rate_(bytes_per_second) {}

  void Expect(uint64_t bytes) { progress_.AddToTotal(bytes); }

  // Waits until some of `wanted` bytes may be sent, and says how many: no fewer than `least`, if as many
  // are wanted.
  size_t Take(size_t wanted, size_t least = 1);

  uint64_t bytes() const { return bytes_; }

 private:
  uint64_t rate_;
  std::mutex mutex_;
  int64_t free_at_ = 0;
  std::atomic<uint64_t> bytes_ = 0;
  Progress progress_{"deploy", "bytes"};
};

// It ends with this object, or with the connection that took it.
struct HeldLease {
  uint64_t number;
  capnp::Capability::Client hold;
};

HeldLease TakeLease(rpc::NodeLinks& links, const std::string& address, bool is_repair);

// Copies what the node lacks of the member's shards, and has it check and open them.
void InstallShards(rpc::NodeLinks& links, const rpc::Member& member, uint64_t lease, const Source& source,
                   CopyMeter& meter);

void ActivateOn(rpc::NodeLinks& links, const std::string& address, uint64_t lease,
                const rpc::Deployment& deployment);

}  // namespace nuthatch::deploy
