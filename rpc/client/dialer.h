#pragma once

#include <capnp/rpc-twoparty.h>
#include <kj/async-io.h>

#include <chrono>
#include <memory>
#include <string>

#include "nuthatch/client.h"

namespace kj {
class TlsContext;
}

namespace nuthatch::rpc {

// One outgoing connection. Calls may be made before it is up; they fail if it never is.
class Connection {
 public:
  explicit Connection(kj::Own<kj::AsyncIoStream> stream);

  // The bootstrap capability, opened with `token`: the pending call.
  template <typename Gate>
  auto Open(const std::string& token) {
    auto request = Bootstrap().castAs<Gate>().openRequest();
    request.setToken(token);
    return request.send();
  }

 private:
  capnp::Capability::Client Bootstrap();

  kj::Own<kj::AsyncIoStream> stream_;
  capnp::TwoPartyVatNetwork network_;
  capnp::RpcSystem<capnp::rpc::twoparty::VatId> rpc_;
};

// The event loop of the thread that makes it, which may have only one, and its way to other machines.
class Dialer {
 public:
  explicit Dialer(ClientOptions options);
  ~Dialer();

  const ClientOptions& options() const { return options_; }
  kj::WaitScope& wait_scope() { return io_.waitScope; }

  // `address` is "host:port".
  kj::Own<Connection> Dial(const std::string& address);

  kj::Promise<void> After(std::chrono::microseconds delay);

  // Fails as a broken connection does if the promise takes longer.
  template <typename T>
  kj::Promise<T> Within(std::chrono::microseconds limit, kj::Promise<T>&& promise) {
    return promise.exclusiveJoin(After(limit).then([]() -> kj::Promise<T> { return Timeout(); }));
  }

 private:
  static kj::Exception Timeout();

  ClientOptions options_;
  kj::AsyncIoContext io_;
  kj::Own<kj::TlsContext> tls_;
};

// The cause alone, without KJ's and Cap'n Proto's decoration.
std::string CauseOf(const kj::Exception& exception);

kj::Exception MakeException(kj::Exception::Type type, const std::string& cause);

}  // namespace nuthatch::rpc
