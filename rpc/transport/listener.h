#pragma once

#include <capnp/capability.h>
#include <kj/async-io.h>

#include <functional>
#include <memory>
#include <string>

#include "rpc/client/buffered_stream.h"

namespace kj {
class TlsContext;
}

namespace nuthatch {
class Config;
}

namespace nuthatch::rpc {

inline constexpr size_t kMostCallBytes = 16 << 20;

// A listening port and the calling thread's event loop. With tls.cert.file and tls.key.file it speaks only
// TLS.
class Listener final : private kj::TaskSet::ErrorHandler {
 public:
  // The stream outlives the promise, whose end closes it.
  using Handler = std::function<kj::Promise<void>(BufferedStream&)>;

  Listener(const std::string& address, const Config& config);
  ~Listener();

  // With the port that was chosen, if it was 0.
  const std::string& address() const { return address_; }
  bool is_loopback() const { return is_loopback_; }
  bool has_tls() const { return tls_.get() != nullptr; }
  kj::Timer& timer() { return io_.provider->getTimer(); }

  [[noreturn]] void Run(const Handler& handler);

 private:
  kj::Promise<void> Serve(kj::Own<kj::AsyncIoStream> stream, const Handler& handler);
  void taskFailed(kj::Exception&&) override {}  // A connection's fault is its peer's affair.

  kj::AsyncIoContext io_;
  kj::Own<kj::TlsContext> tls_;
  kj::Own<kj::ConnectionReceiver> port_;
  std::string address_;
  bool is_loopback_ = false;
  size_t connections_ = 0;
  kj::TaskSet tasks_{*this};
};

// Stands between a connection and its service.
class TokenCheck {
 public:
  // With an empty token, anyone is admitted if `needs_token` is false, and no one otherwise.
  TokenCheck(std::string token, bool needs_token, std::string_view role);

  // Throws a kj::Exception unless `given` admits.
  void Admit(std::string_view given);
  bool has_admitted() const { return has_admitted_; }

 private:
  std::string token_;
  bool needs_token_;
  std::string_view role_;
  bool has_admitted_ = false;
};

// The base of a service whose calls end when their caller drops them or hangs up, so that a full queue is
// not spent on answers that no one awaits. By default Cap'n Proto sees every call through.
template <typename Interface>
class Cancellable : public Interface::Server {
  capnp::Capability::Server::DispatchCallResult dispatchCall(
      uint64_t interface_id, uint16_t method_id,
      capnp::CallContext<capnp::AnyPointer, capnp::AnyPointer> context) override {
    auto call = Interface::Server::dispatchCall(interface_id, method_id, context);
#if CAPNP_VERSION_MAJOR >= 1
    call.allowCancellation = true;
#else
    context.allowCancellation();
#endif
    return call;
  }
};

// A gate shares its check, since a call that has been read is made even if its connection has gone by then.
using GateMaker = std::function<capnp::Capability::Client(std::shared_ptr<TokenCheck>)>;

// Serves Cap'n Proto RPC on `stream` until it ends, or for ten seconds unless the gate that `make_gate` makes
// has got a caller past the check.
kj::Promise<void> ServeRpc(kj::AsyncIoStream& stream, kj::Timer& timer, TokenCheck check,
                           const GateMaker& make_gate);

}  // namespace nuthatch::rpc
