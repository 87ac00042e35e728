#include "nuthatch/client.h"

#include <functional>
#include <thread>
#include <utility>

#include "rpc/client/dialer.h"
#include "rpc/client/search_wire.h"

namespace nuthatch {
namespace {

// The caller's side of a call. If it is dropped unanswered, the call fails.
template <typename T>
class PendingCall {
 public:
  explicit PendingCall(std::promise<T> promise) : promise_(std::move(promise)) {}
  ~PendingCall() { Fail(SearchError::Kind::kUnavailable, "the client was closed"); }

  void Succeed(T value) {
    promise_.set_value(std::move(value));
    is_answered_ = true;
  }

  void Fail(SearchError::Kind kind, const std::string& message) {
    if (!std::exchange(is_answered_, true))
      promise_.set_exception(std::make_exception_ptr(SearchError(kind, message)));
  }

 private:
  std::promise<T> promise_;
  bool is_answered_ = false;
};

// Lives on the client's thread.
class ClientSession final : private kj::TaskSet::ErrorHandler {
 public:
  ClientSession(std::string address, ClientOptions options)
      : address_(std::move(address)), dialer_(std::move(options)) {}

  kj::WaitScope& wait_scope() { return dialer_.wait_scope(); }

  // `send(service)` makes the call, and `read(response)` gives its value.
  template <typename T, typename Send, typename Read>
  void Call(std::promise<T> promise, const Send& send, Read read) {
    auto pending = std::make_shared<PendingCall<T>>(std::move(promise));
    const bool was_connected = link_ != nullptr;
    // Searching changes nothing, so a call on a connection that turns out to be broken is made again.
    auto answer =
        Attempt(send).catch_([this, send, was_connected](kj::Exception&& error) -> decltype(Attempt(send)) {
          if (was_connected && error.getType() == kj::Exception::Type::DISCONNECTED) return Attempt(send);
          return kj::mv(error);
        });
    const auto deliver = [pending, read](auto&& response) {
      if (response.hasRefusal()) return pending->Fail(SearchError::Kind::kRefused, response.getRefusal());
      pending->Succeed(read(response));
    };
    tasks_.add(dialer_.Within(dialer_.options().timeout, answer.then(kj::cp(deliver)))
                   .catch_([this, pending](kj::Exception&& error) {
                     const bool is_overloaded = error.getType() == kj::Exception::Type::OVERLOADED;
                     if (!is_overloaded) link_ = nullptr;
                     pending->Fail(
                         is_overloaded ? SearchError::Kind::kOverloaded : SearchError::Kind::kUnavailable,
                         address_ + ": " + rpc::CauseOf(error));
                   }));
  }

 private:
  struct Link {
    kj::Own<rpc::Connection> connection;
    wire::SearchService::Client service;
  };

  template <typename Send>
  auto Attempt(const Send& send) {
    if (!link_) {
      kj::Own<rpc::Connection> connection = dialer_.Dial(address_);
      auto service = connection->Open<wire::SearchGate>(dialer_.options().token).getService();
      link_ = std::make_shared<Link>(Link{kj::mv(connection), kj::mv(service)});
    }
    auto call = send(link_->service).then([](auto&& response) { return kj::mv(response); });
    return call
        .catch_([this, link = link_](kj::Exception&& error) -> decltype(call) {
          if (link_ == link && error.getType() == kj::Exception::Type::DISCONNECTED) link_ = nullptr;
          return kj::mv(error);
        })
        .attach(std::shared_ptr(link_));
  }

  void taskFailed(kj::Exception&&) override {}  // Each task reports its own failure.

  std::string address_;
  rpc::Dialer dialer_;
  std::shared_ptr<Link> link_;
  kj::TaskSet tasks_{*this};
};

}  // namespace

class Client::Loop {
 public:
  Loop(std::string address, ClientOptions options) {
    std::promise<void> started;
    std::future<void> ready = started.get_future();
    thread_ = std::thread([&, started = std::move(started)]() mutable {
      ClientSession session(std::move(address), std::move(options));
      auto stop = kj::newPromiseAndFulfiller<void>();
      session_ = &session;
      stop_ = stop.fulfiller.get();
      executor_ = kj::getCurrentThreadExecutor().addRef();
      started.set_value();
      stop.promise.wait(session.wait_scope());
    });
    ready.wait();
  }

  ~Loop() {
    executor_->executeSync([this] { stop_->fulfill(); });
    thread_.join();
  }

  template <typename Send, typename Read, typename T>
  std::future<T> Call(std::promise<T> promise, const Send& send, Read read) {
    std::future<T> future = promise.get_future();
    executor_->executeSync([&] { session_->Call(std::move(promise), send, read); });
    return future;
  }

 private:
  ClientSession* session_ = nullptr;
  kj::PromiseFulfiller<void>* stop_ = nullptr;
  kj::Own<const kj::Executor> executor_;
  std::thread thread_;
};

Client::Client(std::string address, ClientOptions options)
    : loop_(std::make_unique<Loop>(std::move(address), std::move(options))) {}

Client::~Client() = default;

std::future<Results> Client::SearchAsync(const Request& request) {
  const auto send = [request](wire::SearchService::Client& service) {
    auto call = service.searchRequest();
    rpc::WriteRequest(request, call.initRequest());
    return call.send();
  };
  return loop_->Call(std::promise<Results>(), send,
                     [](auto& response) { return rpc::ReadResults(response.getResults()); });
}

std::vector<std::string> Client::Complete(const std::string& text, uint32_t count) {
  const auto send = [text, count](wire::SearchService::Client& service) {
    auto call = service.completeRequest();
    call.setText(rpc::TextOf(text));
    call.setCount(count);
    return call.send();
  };
  const auto read = [](auto& response) { return rpc::ReadTexts(response.getCompletions()); };
  return loop_->Call(std::promise<std::vector<std::string>>(), send, read).get();
}

}  // namespace nuthatch
