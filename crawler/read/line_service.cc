#include "crawler/read/line_service.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include <array>
#include <mutex>
#include <semaphore>
#include <thread>

#include "base/error.h"
#include "base/file.h"
#include "base/progress.h"
#include "base/strings.h"

namespace nuthatch {
namespace {

constexpr size_t kLongestRequest = 64 << 10;
constexpr int kMostClients = 256;

Descriptor ListenOnLoopback(uint16_t port) {
  Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  setsockopt(listener.Get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener.Get(), generic, size) != 0 || listen(listener.Get(), SOMAXCONN) != 0 ||
      getsockname(listener.Get(), generic, &size) != 0) {
    ThrowSystemError("listen on", fmt::format("127.0.0.1:{}", port));
  }
  Log(fmt::format("Listening on 127.0.0.1:{}", ntohs(address.sin_port)));
  return listener;
}

void AnswerClient(int client, bool keep_open, const UrlDescriber& describe) {
  std::string pending;
  std::array<char, 4096> buffer{};
  for (bool ended = false; !ended && pending.size() <= kLongestRequest;) {
    const ssize_t count = recv(client, buffer.data(), buffer.size(), 0);
    ended = count <= 0;
    pending += ended ? "\n" : std::string_view(buffer.data(), count);
    for (size_t end = 0; (end = pending.find('\n')) != std::string::npos; pending.erase(0, end + 1)) {
      const std::string_view url = Trim(std::string_view(pending).substr(0, end));
      if (url.empty()) continue;
      const std::string answer = describe(url) + "\n";
      if (send(client, answer.data(), answer.size(), MSG_NOSIGNAL) < 0 || !keep_open) return;
    }
  }
}

}  // namespace

void ServeLines(uint16_t port, bool keep_open, const UrlDescriber& describe) {
  const Descriptor listener = ListenOnLoopback(port);
  std::mutex mutex;
  const UrlDescriber in_turn = [&](std::string_view url) {
    const std::lock_guard lock(mutex);
    try {
      return describe(url);
    } catch (const Error& error) {
      return fmt::format("error: {}\n", error.what());
    }
  };
  std::counting_semaphore<kMostClients> places(kMostClients);
  for (;;) {
    places.acquire();
    std::thread([&, client = Descriptor(accept4(listener.Get(), nullptr, nullptr, SOCK_CLOEXEC))] {
      AnswerClient(client.Get(), keep_open, in_turn);
      places.release();
    }).detach();
  }
}

}  // namespace nuthatch
