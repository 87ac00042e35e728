#include "crawler/fetch/resolver.h"

#include <netdb.h>

#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "crawler/fetch/fetch_options.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxLookUpThreads = 128;
constexpr int64_t kAnswerLifetime = 300 * kMicrosPerSecond;

// The addresses of a host that needs no look-up. RFC 6761 keeps `localhost` and its subdomains for loopback.
std::vector<IpAddress> EvidentAddresses(std::string_view host) {
  if (const std::optional<IpAddress> address = IpAddress::Parse(host)) return {*address};
  if (host != "localhost" && !host.ends_with(".localhost")) return {};
  return {*IpAddress::Parse("127.0.0.1"), *IpAddress::Parse("::1")};
}

}  // namespace

HostAddresses LookUpHost(const std::string& host) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(host.c_str(), nullptr, &hints, &first)) return {{}, gai_strerror(error)};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  HostAddresses answer;
  for (const addrinfo* found = first; found != nullptr; found = found->ai_next) {
    if (const auto address = IpAddress::Of(*found->ai_addr)) answer.addresses.push_back(*address);
  }
  return answer;
}

// Outlives the resolver if a look-up does.
struct Resolver::Shared {
  void AnswerQuestions() {
    std::unique_lock lock(mutex);
    while (!questions.empty()) {
      std::string host = std::move(questions.front());
      questions.pop_front();
      lock.unlock();
      HostAddresses answer = look_up(host);
      lock.lock();
      answers.emplace_back(std::move(host), std::move(answer));
      if (on_answer) on_answer();
    }
    --threads;
  }

  LookUp look_up;
  std::mutex mutex;
  std::function<void()> on_answer;
  std::deque<std::string> questions;
  std::vector<std::pair<std::string, HostAddresses>> answers;
  size_t threads = 0;
};

Resolver::Resolver(std::function<void()> on_answer, LookUp look_up) : shared_(std::make_shared<Shared>()) {
  shared_->on_answer = std::move(on_answer);
  shared_->look_up = std::move(look_up);
}

Resolver::~Resolver() {
  const std::lock_guard lock(shared_->mutex);
  shared_->on_answer = nullptr;
  shared_->questions.clear();
}

const HostAddresses* Resolver::Find(std::string_view host, int64_t now) {
  auto found = entries_.find(host);
  if (found == entries_.end()) found = entries_.emplace(host, Entry()).first;
  Entry& entry = found->second;
  if (now < entry.expiry) return &entry.answer;
  if (entry.pending) return nullptr;
  if (std::vector<IpAddress> addresses = EvidentAddresses(host); !addresses.empty()) {
    entry = {{std::move(addresses)}, now + kAnswerLifetime};
    return &entry.answer;
  }
  entry.pending = true;
  const std::lock_guard lock(shared_->mutex);
  shared_->questions.emplace_back(host);
  if (shared_->threads < kMaxLookUpThreads) {
    std::thread([shared = shared_] { shared->AnswerQuestions(); }).detach();
    ++shared_->threads;
  }
  return nullptr;
}

std::vector<std::string> Resolver::TakeAnswered(int64_t now) {
  const std::lock_guard lock(shared_->mutex);
  std::vector<std::string> hosts;
  for (auto& [host, answer] : std::exchange(shared_->answers, {})) {
    entries_[host] = {std::move(answer), now + kAnswerLifetime};
    hosts.push_back(std::move(host));
  }
  return hosts;
}

void Resolver::ForgetExpired(int64_t now) {
  std::erase_if(entries_,
                [now](const auto& entry) { return !entry.second.pending && entry.second.expiry <= now; });
}

}  // namespace nuthatch
