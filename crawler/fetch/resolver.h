#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/strings.h"
#include "crawler/fetch/ip_address.h"

namespace nuthatch {

// What a host name stands for.
struct HostAddresses {
  std::vector<IpAddress> addresses;
  std::string error;  // Why there are none.
};

// Asks the system, and may block for a long time.
HostAddresses LookUpHost(const std::string& host);

// Looks names up on other threads, and keeps the answers for five minutes. Not thread-safe.
class Resolver {
 public:
  using LookUp = std::function<HostAddresses(const std::string&)>;

  // `on_answer` is called from another thread, and never after destruction, which waits for no look-up.
  explicit Resolver(std::function<void()> on_answer, LookUp look_up = LookUpHost);
  Resolver(const Resolver&) = delete;
  Resolver& operator=(const Resolver&) = delete;
  ~Resolver();

  // Null while the answer is on its way. The pointer lasts until the next call.
  const HostAddresses* Find(std::string_view host, int64_t now);

  // The hosts whose answers have come since the last call.
  std::vector<std::string> TakeAnswered(int64_t now);

  void ForgetExpired(int64_t now);

 private:
  struct Shared;
  struct Entry {
    HostAddresses answer;
    int64_t expiry = 0;
    bool pending = false;
  };

  std::shared_ptr<Shared> shared_;
  std::unordered_map<std::string, Entry, StringHash, std::equal_to<>> entries_;
};

}  // namespace nuthatch
