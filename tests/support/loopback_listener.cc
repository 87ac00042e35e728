#include "tests/support/loopback_listener.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include "base/error.h"

namespace nuthatch {
namespace {

sockaddr_in SocketAddress(const char* address, uint16_t port) {
  return {AF_INET, htons(port), {inet_addr(address)}};
}

}  // namespace

LoopbackListener::LoopbackListener(const char* address, uint16_t port)
    : address_(address), socket_(socket(AF_INET, SOCK_STREAM, 0)) {
  sockaddr_in place = SocketAddress(address, port);
  socklen_t size = sizeof place;
  auto* name = reinterpret_cast<sockaddr*>(&place);
  if (bind(socket_.Get(), name, size) != 0 || listen(socket_.Get(), 0) != 0 ||
      getsockname(socket_.Get(), name, &size) != 0) {
    ThrowSystemError("listen on", address);
  }
  port_ = ntohs(place.sin_port);
  const timeval patience{20, 0};
  setsockopt(socket_.Get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

Descriptor LoopbackListener::Clog() const {
  Descriptor client(socket(AF_INET, SOCK_STREAM, 0));
  const sockaddr_in place = SocketAddress(address_, port_);
  if (connect(client.Get(), reinterpret_cast<const sockaddr*>(&place), sizeof place) != 0)
    ThrowSystemError("connect to", address_);
  return client;
}

void LoopbackListener::Accept() {
  connection_ = Descriptor();
  connection_ = Descriptor(accept(socket_.Get(), nullptr, nullptr));
}

std::string LoopbackListener::ReadRequest() const {
  std::string head;
  for (char byte = 0; !head.ends_with("\r\n\r\n") && recv(connection_.Get(), &byte, 1, 0) == 1;) head += byte;
  return head;
}

void LoopbackListener::Reply(int status, std::string_view body, std::string_view headers) const {
  const std::string reply =
      fmt::format("HTTP/1.1 {} -\r\nContent-Length: {}\r\n{}\r\n{}", status, body.size(), headers, body);
  send(connection_.Get(), reply.data(), reply.size(), MSG_NOSIGNAL);
}

}  // namespace nuthatch
