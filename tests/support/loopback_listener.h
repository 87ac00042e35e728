#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/file.h"

namespace nuthatch {

// A listening socket whose connections a test handles step by step. Nothing waits for more than 20 s.
class LoopbackListener {
 public:
  // Port 0 picks a free one. The kernel queues one connection, and leaves further ones unanswered.
  explicit LoopbackListener(const char* address = "127.0.0.1", uint16_t port = 0);

  uint16_t Port() const { return port_; }

  // Fills the queue for as long as the result lives.
  Descriptor Clog() const;

  // Closes the last connection, and waits for the next.
  void Accept();

  // The head of the next request, or what came of it.
  std::string ReadRequest() const;

  // `headers` are whole lines.
  void Reply(int status, std::string_view body, std::string_view headers = {}) const;

 private:
  const char* address_;
  uint16_t port_;
  Descriptor socket_;
  Descriptor connection_;
};

}  // namespace nuthatch
