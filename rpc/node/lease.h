#pragma once

#include <cstdint>
#include <mutex>

namespace nuthatch::rpc {

// The sole right to change a node, as rpc/schema/node_v1.capnp describes it. Thread-safe.
class Lease {
 public:
  // Throws an Error if it is taken.
  uint64_t Take(bool is_repair);

  // Throws an Error unless `lease` still has the right.
  void Renew(uint64_t lease);

  // False if it had already lost the right.
  bool End(uint64_t lease);

 private:
  std::mutex mutex_;
  uint64_t current_ = 0;
  bool is_repair_ = false;
  int64_t used_at_ = 0;
};

}  // namespace nuthatch::rpc
