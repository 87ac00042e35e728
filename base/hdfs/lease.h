#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>

namespace nuthatch::hdfs {

// The right to write in a directory on HDFS, which has no locks. It is a hidden directory there whose time
// the holder keeps changing. Another writer takes it over once that has stopped for half a minute, or at once
// if it can see that the holder's process has ended.
class Lease {
 public:
  // Null if a live writer has it.
  static std::shared_ptr<Lease> Take(const std::string& directory);

  // Throws if this process has lost a lease, say by being stopped for long. Call it before each change.
  static void RequireAll();

  Lease(std::string directory, uint64_t id);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

 private:
  bool Renew();

  std::string directory_;
  uint64_t id_;                      // Of the hidden directory, which no later holder's has.
  std::atomic<int64_t> renewed_at_;  // By NowMillis, which goes on while the machine sleeps.
  std::jthread renewing_;
};

}  // namespace nuthatch::hdfs
