#include "rpc/transport/listener.h"

#include <capnp/serialize-async.h>
#include <fmt/core.h>
#include <kj/compat/tls.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "base/config.h"
#include "base/error.h"
#include "base/file.h"
#include "rpc/client/dialer.h"
#include "rpc/client/sockets.h"
#include "rpc/transport/credentials.h"

namespace nuthatch::rpc {
namespace {

constexpr size_t kMostConnections = 16384;
constexpr kj::Duration kGreetingTime = 10 * kj::SECONDS;
constexpr capnp::ReaderOptions kCallLimits{.traversalLimitInWords = kMostCallBytes / sizeof(capnp::word)};

kj::Own<kj::TlsContext> ServerTls(const Config& config) {
  const auto certificate = config.FindFile("tls.cert.file", "");
  const auto key = config.FindFile("tls.key.file", "");
  if (!certificate && !key) return {};
  if (!certificate || !key) throw Error("TLS needs both tls.cert.file and tls.key.file");
  try {
    const kj::TlsKeypair pair{kj::TlsPrivateKey(kj::StringPtr(ReadFile(*key).c_str())),
                              kj::TlsCertificate(kj::StringPtr(ReadFile(*certificate).c_str()))};
    kj::TlsContext::Options options;
    options.useSystemTrustStore = false;
    options.defaultKeypair = pair;
    return kj::heap<kj::TlsContext>(kj::mv(options));
  } catch (const kj::Exception& error) {
    throw Error(fmt::format("cannot use {} and {} for TLS: {}", *certificate, *key, CauseOf(error)));
  }
}

bool IsOnLoopback(kj::ConnectionReceiver& port) {
  sockaddr_in6 address{};
  unsigned size = sizeof address;
  port.getsockname(reinterpret_cast<sockaddr*>(&address), &size);
  if (address.sin6_family == AF_INET6) return IN6_IS_ADDR_LOOPBACK(&address.sin6_addr);
  sockaddr_in old{};
  std::memcpy(&old, &address, sizeof old);
  return ntohl(old.sin_addr.s_addr) >> 24 == 127;
}

// Finds out, within a few minutes, about a peer that has vanished.
void KeepAlive(kj::AsyncIoStream& stream) {
  for (const auto& [level, option, value] : {std::tuple(SOL_SOCKET, SO_KEEPALIVE, 1),
                                             {IPPROTO_TCP, TCP_KEEPIDLE, 60},
                                             {IPPROTO_TCP, TCP_KEEPINTVL, 10}}) {
    stream.setsockopt(level, option, &value, sizeof value);
  }
}

// Limits what is read, and only that. A network's own limit would hold for the answers that it sends too.
class CallStream final : public capnp::MessageStream {
 public:
  using Segments = kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>>;

  explicit CallStream(kj::AsyncIoStream& stream) : inner_(stream) {}

  kj::Promise<kj::Maybe<capnp::MessageReaderAndFds>> tryReadMessage(
      kj::ArrayPtr<kj::AutoCloseFd> descriptors, capnp::ReaderOptions,
      kj::ArrayPtr<capnp::word> scratch) override {
    return inner_.tryReadMessage(descriptors, kCallLimits, scratch);
  }
  kj::Promise<void> writeMessage(kj::ArrayPtr<const int> descriptors, Segments message) override {
    return inner_.writeMessage(descriptors, message);
  }
  kj::Promise<void> writeMessages(kj::ArrayPtr<Segments> messages) override {
    return inner_.writeMessages(messages);
  }
  kj::Maybe<int> getSendBufferSize() override { return inner_.getSendBufferSize(); }
  kj::Promise<void> end() override { return inner_.end(); }

 private:
  capnp::AsyncIoMessageStream inner_;
};

struct ServedConnection {
  ServedConnection(kj::AsyncIoStream& stream, capnp::Capability::Client gate)
      : calls(stream),
        network(calls, capnp::rpc::twoparty::Side::SERVER, {.traversalLimitInWords = UINT64_MAX}),
        rpc(capnp::makeRpcServer(network, kj::mv(gate))) {
    rpc.setFlowLimit(2 * kCallLimits.traversalLimitInWords);
  }

  CallStream calls;
  capnp::TwoPartyVatNetwork network;
  capnp::RpcSystem<capnp::rpc::twoparty::VatId> rpc;
};

}  // namespace

Listener::Listener(const std::string& address, const Config& config)
    : io_(kj::setupAsyncIo()), tls_(ServerTls(config)) {
  try {
    port_ = ListenOn(*io_.lowLevelProvider, address);
  } catch (const kj::Exception& error) {
    throw Error(
        fmt::format("cannot listen on {}: {}; -listen names another address", address, CauseOf(error)));
  }
  address_ = fmt::format("{}:{}", address.substr(0, address.rfind(':')), port_->getPort());
  is_loopback_ = IsOnLoopback(*port_);
}

Listener::~Listener() = default;

void Listener::Run(const Handler& handler) {
  for (;;) {
    try {
      kj::Own<kj::AsyncIoStream> stream = port_->accept().wait(io_.waitScope);
      if (connections_ >= kMostConnections) continue;
      KeepAlive(*stream);
      ++connections_;
      auto counted = kj::defer([this] { --connections_; });
      tasks_.add(Serve(kj::mv(stream), handler).attach(kj::mv(counted)));
    } catch (const kj::Exception&) {  // Out of descriptors, most likely.
      timer().afterDelay(10 * kj::MILLISECONDS).wait(io_.waitScope);
    }
  }
}

kj::Promise<void> Listener::Serve(kj::Own<kj::AsyncIoStream> stream, const Handler& handler) {
  const auto serve = [this, &handler](kj::Own<kj::AsyncIoStream> ready) {
    auto buffered = kj::heap<BufferedStream>(kj::mv(ready));
    auto served = handler(*buffered).then(
        [this, &rest = *buffered] { return timer().timeoutAfter(kGreetingTime, rest.Flush()); });
    return served.attach(kj::mv(buffered));
  };
  if (!has_tls()) return serve(kj::mv(stream));
  return timer().timeoutAfter(kGreetingTime, tls_->wrapServer(kj::mv(stream))).then(kj::cp(serve));
}

TokenCheck::TokenCheck(std::string token, bool needs_token, std::string_view role)
    : token_(std::move(token)), needs_token_(needs_token), role_(role) {}

void TokenCheck::Admit(std::string_view given) {
  if (token_.empty() ? needs_token_ : !TokensMatch(given, token_)) {
    const std::string cause = token_.empty() ? "RPC needs a token on this address, and the server has none"
                                             : "the token is wrong or missing";
    kj::throwFatalException(MakeException(kj::Exception::Type::FAILED, cause + "; " + TokenAdvice(role_)));
  }
  has_admitted_ = true;
}

kj::Promise<void> ServeRpc(kj::AsyncIoStream& stream, kj::Timer& timer, TokenCheck check,
                           const GateMaker& make_gate) {
  const auto shared = std::make_shared<TokenCheck>(std::move(check));
  auto served = kj::heap<ServedConnection>(stream, make_gate(shared));
  auto unopened = timer.afterDelay(kGreetingTime).then([shared]() -> kj::Promise<void> {
    if (shared->has_admitted()) return kj::NEVER_DONE;
    return kj::READY_NOW;
  });
  return served->network.onDisconnect().exclusiveJoin(kj::mv(unopened)).attach(kj::mv(served));
}

}  // namespace nuthatch::rpc
