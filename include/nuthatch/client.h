#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "nuthatch/search.h"

namespace nuthatch {

class SearchError : public std::runtime_error {
 public:
  enum class Kind {
    kRefused,      // The request is malformed or past a limit.
    kOverloaded,   // Try again shortly.
    kUnavailable,  // No connection, no answer in time, a wrong token, or a fault of the service.
  };

  SearchError(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

struct ClientOptions {
  std::string token;
  std::string trusted_certificates;  // PEM text. With any, connections use TLS.
  std::chrono::milliseconds timeout{15000};
};

// Searches through `nutch serve`. It connects on first use, and again after a break. Thread-safe: any number
// of searches may be under way on its one connection and one thread. Failures are SearchErrors.
class Client {
 public:
  // `address` is "host:port".
  explicit Client(std::string address, ClientOptions options = {});
  ~Client();  // Fails the searches that are still under way.

  std::future<Results> SearchAsync(const Request& request);
  Results Search(const Request& request) { return SearchAsync(request).get(); }

  // Up to `count` ways to finish the last word of `text`; the likeliest first.
  std::vector<std::string> Complete(const std::string& text, uint32_t count = 10);

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace nuthatch
