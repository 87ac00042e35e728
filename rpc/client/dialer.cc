#include "rpc/client/dialer.h"

#include <kj/compat/tls.h>

#include <vector>

#include "rpc/client/buffered_stream.h"
#include "rpc/client/sockets.h"

namespace nuthatch::rpc {
namespace {

constexpr capnp::ReaderOptions kAnswerLimits{.traversalLimitInWords = 128 << 20, .nestingLimit = 512};

kj::Own<kj::TlsContext> TrustOnly(const std::string& pem) {
  constexpr std::string_view kStart = "-----BEGIN CERTIFICATE";
  std::vector<kj::TlsCertificate> trusted;
  for (size_t begin = pem.find(kStart); begin != std::string::npos;) {
    const size_t end = pem.find(kStart, begin + 1);
    trusted.emplace_back(kj::StringPtr(pem.substr(begin, end - begin).c_str()));
    begin = end;
  }
  kj::TlsContext::Options options;
  options.useSystemTrustStore = false;
  options.trustedCertificates = {trusted.data(), trusted.size()};
  return kj::heap<kj::TlsContext>(kj::mv(options));
}

}  // namespace

Connection::Connection(kj::Own<kj::AsyncIoStream> stream)
    : stream_(kj::mv(stream)),
      network_(*stream_, capnp::rpc::twoparty::Side::CLIENT, kAnswerLimits),
      rpc_(capnp::makeRpcClient(network_)) {}

capnp::Capability::Client Connection::Bootstrap() {
  capnp::MallocMessageBuilder message(4);
  auto server = message.getRoot<capnp::rpc::twoparty::VatId>();
  server.setSide(capnp::rpc::twoparty::Side::SERVER);
  return rpc_.bootstrap(server);
}

Dialer::Dialer(ClientOptions options) : options_(std::move(options)), io_(kj::setupAsyncIo()) {}

Dialer::~Dialer() = default;

kj::Own<Connection> Dialer::Dial(const std::string& address) {
  auto stream = ConnectTo(*io_.lowLevelProvider, address);
  if (!options_.trusted_certificates.empty()) {
    stream =
        stream.then([this, host = address.substr(0, address.rfind(':'))](kj::Own<kj::AsyncIoStream> plain) {
          if (tls_.get() == nullptr) tls_ = TrustOnly(options_.trusted_certificates);
          return tls_->wrapClient(kj::mv(plain), host);
        });
  }
  return kj::heap<Connection>(kj::heap<BufferedStream>(kj::newPromisedStream(kj::mv(stream))));
}

kj::Promise<void> Dialer::After(std::chrono::microseconds delay) {
  // The timer's own clock stands still while the loop is not running.
  return io_.provider->getTimer().atTime(kj::systemPreciseMonotonicClock().now() +
                                         delay.count() * kj::MICROSECONDS);
}

kj::Exception Dialer::Timeout() {
  return MakeException(kj::Exception::Type::DISCONNECTED, "no answer in time");
}

std::string CauseOf(const kj::Exception& exception) {
  std::string_view cause = exception.getDescription().cStr();
  if (exception.getType() == kj::Exception::Type::UNIMPLEMENTED) {  // It names the interface that is there.
    if (cause.contains(":SearchGate;")) return "this is a nutch serve, not a node";
    if (cause.contains(":NodeGate;")) return "this is a node, not a nutch serve";
  }
  // A failed system call: its source text, the cause, and its variables.
  if (const size_t call_end = cause.find("): ");
      call_end != std::string_view::npos && !cause.starts_with("remote")) {
    cause.remove_prefix(call_end + 3);
    return std::string(cause.substr(0, cause.find(';')));
  }
  for (const std::string_view prefix : {"remote exception: ", "std::exception: "}) {
    if (cause.starts_with(prefix)) cause.remove_prefix(prefix.size());
  }
  return std::string(cause);
}

kj::Exception MakeException(kj::Exception::Type type, const std::string& cause) {
  return {type, "", 0, kj::str(cause.c_str())};
}

}  // namespace nuthatch::rpc
