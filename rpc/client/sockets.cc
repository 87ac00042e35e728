#include "rpc/client/sockets.h"

#include <kj/debug.h>
#include <kj/io.h>
#include <kj/thread.h>
#include <netdb.h>
#include <netinet/tcp.h>

#include <memory>

#include "rpc/client/dialer.h"

namespace nuthatch::rpc {
namespace {

// A list, or with null the reason why there is none.
struct Endpoints {
  std::shared_ptr<const addrinfo> first;
  int error = 0;
};

Endpoints FindEndpoints(const std::string& address, int flags) {
  const size_t colon = address.rfind(':');
  if (colon == std::string::npos) return {nullptr, EAI_SERVICE};
  const std::string host = address.starts_with('[') ? address.substr(1, colon - 2) : address.substr(0, colon);
  const addrinfo hints{.ai_flags = flags, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(host.c_str(), &address[colon + 1], &hints, &first))
    return {nullptr, error};
  return {{first, freeaddrinfo}};
}

kj::Promise<Endpoints> FindEndpointsSoon(const std::string& address) {
  if (Endpoints evident = FindEndpoints(address, AI_NUMERICHOST); evident.first) return evident;
  auto pair = kj::newPromiseAndCrossThreadFulfiller<Endpoints>();
  kj::Thread([address, fulfiller = kj::mv(pair.fulfiller)]() mutable {
    fulfiller->fulfill(FindEndpoints(address, 0));
  }).detach();
  return kj::mv(pair.promise);
}

std::shared_ptr<const addrinfo> FirstOf(const Endpoints& endpoints) {
  if (!endpoints.first)
    kj::throwFatalException(MakeException(kj::Exception::Type::FAILED, gai_strerror(endpoints.error)));
  return endpoints.first;
}

kj::AutoCloseFd SocketFor(const addrinfo& endpoint, int level, int option) {
  int number = 0;
  KJ_SYSCALL(number = socket(endpoint.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  kj::AutoCloseFd descriptor(number);
  const int on = 1;
  KJ_SYSCALL(setsockopt(number, level, option, &on, sizeof on));
  return descriptor;
}

kj::Promise<kj::Own<kj::AsyncIoStream>> ConnectToAny(kj::LowLevelAsyncIoProvider& io,
                                                     const std::shared_ptr<const addrinfo>& endpoint) {
  auto stream = kj::evalNow([&] {
    return io.wrapConnectingSocketFd(SocketFor(*endpoint, IPPROTO_TCP, TCP_NODELAY), endpoint->ai_addr,
                                     endpoint->ai_addrlen);
  });
  if (endpoint->ai_next == nullptr) return stream;
  return stream.catch_(
      [&io, endpoint](kj::Exception&&) { return ConnectToAny(io, {endpoint, endpoint->ai_next}); });
}

}  // namespace

kj::Promise<kj::Own<kj::AsyncIoStream>> ConnectTo(kj::LowLevelAsyncIoProvider& io,
                                                  const std::string& address) {
  return FindEndpointsSoon(address).then(
      [&io](const Endpoints& found) { return ConnectToAny(io, FirstOf(found)); });
}

kj::Own<kj::ConnectionReceiver> ListenOn(kj::LowLevelAsyncIoProvider& io, const std::string& address) {
  const std::shared_ptr<const addrinfo> endpoint = FirstOf(FindEndpoints(address, 0));
  kj::AutoCloseFd descriptor = SocketFor(*endpoint, SOL_SOCKET, SO_REUSEADDR);
  KJ_SYSCALL(bind(descriptor, endpoint->ai_addr, endpoint->ai_addrlen));
  KJ_SYSCALL(listen(descriptor, SOMAXCONN));
  return io.wrapListenSocketFd(kj::mv(descriptor));
}

}  // namespace nuthatch::rpc
