#include "crawler/fetch/http_client.h"

#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "base/clock.h"
#include "base/curl_start.h"
#include "base/error.h"
#include "base/strings.h"
#include "crawler/fetch/transfer.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

constexpr int64_t kOverdueCheckInterval = 100'000;
constexpr size_t kIdleConnections = 8192;
constexpr size_t kMostSitesWithoutHttp2 = 100'000;

// libcurl walks all of a multi handle's connections for each transfer, so hosts are spread over many handles.
constexpr size_t kConnectionsInPool = 128;

// How many files the fetcher may have open.
size_t FilesForSockets() {
  constexpr rlim_t kOtherFiles = 256;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  return std::max(files.rlim_cur, kOtherFiles + 16) - kOtherFiles;
}

void CheckMulti(CURLMcode result) {
  if (result != CURLM_OK) throw Error(fmt::format("libcurl failed: {}", curl_multi_strerror(result)));
}

CURLM* NewMulti() {
  StartCurl();
  return curl_multi_init();
}

// One multi handle, with the connections of some of the hosts.
class ConnectionPool {
 public:
  // Its events carry `number` above the socket.
  ConnectionPool(int epoll, uint32_t number, size_t connections) : epoll_(epoll), number_(number) {
    CheckMulti(curl_multi_setopt(Multi(), CURLMOPT_MAXCONNECTS, static_cast<long>(connections)));
    CheckMulti(curl_multi_setopt(Multi(), CURLMOPT_PIPELINING, CURLPIPE_NOTHING));
    CheckMulti(curl_multi_setopt(Multi(), CURLMOPT_SOCKETFUNCTION, &Watch));
    CheckMulti(curl_multi_setopt(Multi(), CURLMOPT_TIMERFUNCTION, &SetTimer));
    for (const CURLMoption data : {CURLMOPT_SOCKETDATA, CURLMOPT_TIMERDATA})
      CheckMulti(curl_multi_setopt(Multi(), data, this));
  }

  CURLM* Multi() const { return multi_.get(); }

  // When it needs Act with no socket.
  int64_t Due() const { return due_; }

  void Act(curl_socket_t socket, int events) {
    int running = 0;
    CheckMulti(curl_multi_socket_action(Multi(), socket, events, &running));
    // libcurl does not name a time again if it was woken a little before it.
    long millis = -1;
    CheckMulti(curl_multi_timeout(Multi(), &millis));
    SetTimer(nullptr, millis, this);
  }

 private:
  static int SetTimer(CURLM*, long millis, void* self) {
    static_cast<ConnectionPool*>(self)->due_ = millis < 0 ? INT64_MAX : SteadyMicros() + millis * 1000;
    return 0;
  }

  static int Watch(CURL*, curl_socket_t socket, int what, void* self, void*) {
    const ConnectionPool& pool = *static_cast<ConnectionPool*>(self);
    epoll_event event{
        ((what & CURL_POLL_IN) != 0 ? EPOLLIN : 0U) | ((what & CURL_POLL_OUT) != 0 ? EPOLLOUT : 0U),
        {.u64 = uint64_t{pool.number_} << 32 | static_cast<uint32_t>(socket)}};
    if (what == CURL_POLL_REMOVE) {
      epoll_ctl(pool.epoll_, EPOLL_CTL_DEL, socket, nullptr);
    } else if (epoll_ctl(pool.epoll_, EPOLL_CTL_ADD, socket, &event) != 0) {
      epoll_ctl(pool.epoll_, EPOLL_CTL_MOD, socket, &event);
    }
    return 0;
  }

  int epoll_;
  uint32_t number_;
  int64_t due_ = INT64_MAX;
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{NewMulti(), curl_multi_cleanup};
};

}  // namespace

class HttpClient::Loop {
 public:
  Loop(HttpOptions options, size_t body_memory) : options_(std::move(options)), body_room_(body_memory) {
    epoll_event wake{EPOLLIN, {.u64 = kWakeEvent}};
    if (epoll_ctl(epoll_.Get(), EPOLL_CTL_ADD, waker_.Get(), &wake) != 0)
      ThrowSystemError("start", "the fetcher");
    // A transfer may have two sockets and a file, and leaves room for an idle connection.
    const size_t files = FilesForSockets();
    options_.max_transfers = std::min(options_.max_transfers, files / 4);
    const size_t connections = std::min(kIdleConnections, (files - 3 * options_.max_transfers) * 9 / 10);
    const size_t count = (connections + kConnectionsInPool - 1) / kConnectionsInPool;
    while (pools_.size() < count) pools_.emplace_back(epoll_.Get(), pools_.size(), connections / count);
  }

  ~Loop() {
    for (const auto& [handle, entry] : running_) curl_multi_remove_handle(entry.pool->Multi(), handle);
  }

  size_t InFlight() const { return running_.size(); }
  bool HasRoom() const { return running_.size() < options_.max_transfers; }
  void Wake() { eventfd_write(waker_.Get(), 1); }

  void Start(HttpRequest request, OnResponse on_response) {
    ConnectionPool& pool = pools_[StringHash()(HostOf(request.url)) % pools_.size()];
    const bool offers_http2 = options_.http2 && !without_http2_.contains(SiteOf(request.url));
    auto transfer = std::make_unique<Transfer>(options_, std::move(request), offers_http2, body_room_);
    CURL* handle = transfer->Handle();
    running_[handle] = {std::move(transfer), std::move(on_response), &pool};
    CheckMulti(curl_multi_add_handle(pool.Multi(), handle));
    // Sends it now, so that requests leave as far apart as they were started.
    Act(pool, CURL_SOCKET_TIMEOUT, 0);
  }

  int64_t Poll(int64_t until) {
    const int64_t start = SteadyMicros();
    if (!running_.empty()) until = std::min(until, next_overdue_check_);
    for (const ConnectionPool& pool : pools_) until = std::min(until, pool.Due());
    const int64_t millis = has_delivered_ ? 0 : (std::max<int64_t>(until - start, 0) + 999) / 1000;

    events_.resize(2 * running_.size() + 1);
    const int count = epoll_wait(epoll_.Get(), events_.data(), events_.size(), static_cast<int>(millis));
    // Whatever was silent up to this moment is truly so, however long we take over the others.
    const int64_t polled_at = SteadyMicros();
    for (int i = 0; i < count; ++i) Handle(events_[i]);
    for (ConnectionPool& pool : pools_) {
      if (pool.Due() <= polled_at) Act(pool, CURL_SOCKET_TIMEOUT, 0);
    }
    if (count >= 0 && polled_at >= next_overdue_check_) CheckOnTransfers(polled_at);
    has_delivered_ = false;
    return polled_at - start;
  }

 private:
  struct Running {
    std::unique_ptr<Transfer> transfer;
    OnResponse on_response;
    ConnectionPool* pool;
  };

  static constexpr uint64_t kWakeEvent = UINT64_MAX;

  static size_t SiteOf(std::string_view url) { return StringHash()(OriginOf(url)); }

  // Some servers offer HTTP/2 and then refuse or garble it. If HTTP/1.1 fails too, HTTP/2 gets another turn.
  void ChooseVersion(std::string_view url, const HttpResponse& response) {
    if (response.HasReply()) return;
    if (without_http2_.size() == kMostSitesWithoutHttp2) without_http2_.clear();
    if (response.ending == HttpResponse::Ending::kStale) {
      without_http2_.insert(SiteOf(url));
    } else {
      without_http2_.erase(SiteOf(url));
    }
  }

  void Act(ConnectionPool& pool, curl_socket_t socket, int events) {
    pool.Act(socket, events);
    int left = 0;
    while (const CURLMsg* message = curl_multi_info_read(pool.Multi(), &left)) {
      const CURLcode result = message->data.result;
      const Running ended = Remove(message->easy_handle);
      HttpResponse response = ended.transfer->Finish(result);
      ChooseVersion(ended.transfer->Url(), response);
      ended.on_response(std::move(response));
      has_delivered_ = true;
    }
  }

  void Handle(const epoll_event& event) {
    if (eventfd_t ignored = 0; event.data.u64 == kWakeEvent) {
      eventfd_read(waker_.Get(), &ignored);
      return;
    }
    // Reading finds an error too, after whatever arrived before it.
    Act(pools_[event.data.u64 >> 32], static_cast<curl_socket_t>(event.data.u64 & UINT32_MAX),
        ((event.events & (EPOLLIN | EPOLLERR | EPOLLHUP)) != 0 ? CURL_CSELECT_IN : 0) |
            ((event.events & EPOLLOUT) != 0 ? CURL_CSELECT_OUT : 0));
  }

  Running Remove(CURL* handle) {
    Running entry = std::move(running_.extract(handle).mapped());
    CheckMulti(curl_multi_remove_handle(entry.pool->Multi(), handle));
    return entry;
  }

  void CheckOnTransfers(int64_t now) {
    next_overdue_check_ = now + kOverdueCheckInterval;
    std::vector<CURL*> overdue;
    for (const auto& [handle, entry] : running_) {
      entry.transfer->KeepConnecting();
      if (!entry.transfer->Overdue(now).empty()) overdue.push_back(handle);
    }
    for (CURL* handle : overdue) {
      const std::string_view failure = running_[handle].transfer->Overdue(now);
      const Running ended = Remove(handle);
      ended.on_response(ended.transfer->Abandon(failure));
    }
  }

  HttpOptions options_;
  size_t body_room_;
  Descriptor epoll_{epoll_create1(EPOLL_CLOEXEC)};
  Descriptor waker_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::deque<ConnectionPool> pools_;
  std::unordered_map<CURL*, Running> running_;
  std::unordered_set<size_t> without_http2_;  // By SiteOf.
  std::vector<epoll_event> events_;
  int64_t next_overdue_check_ = 0;
  bool has_delivered_ = false;  // Since the last Poll.
};

HttpClient::HttpClient(const HttpOptions& options, size_t body_memory)
    : loop_(std::make_unique<Loop>(options, body_memory)) {}

HttpClient::~HttpClient() = default;

size_t HttpClient::InFlight() const { return loop_->InFlight(); }
bool HttpClient::HasRoom() const { return loop_->HasRoom(); }
int64_t HttpClient::Poll(int64_t until) { return loop_->Poll(until); }
void HttpClient::Wake() { loop_->Wake(); }

void HttpClient::Start(HttpRequest request, OnResponse on_response) {
  loop_->Start(std::move(request), std::move(on_response));
}

}  // namespace nuthatch
