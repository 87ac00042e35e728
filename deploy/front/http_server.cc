#include "deploy/front/http_server.h"

#include <kj/compat/http.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"
#include "rpc/client/dialer.h"

namespace nuthatch::deploy {
namespace {

constexpr kj::Duration kRequestTime = 10 * kj::SECONDS;
constexpr kj::Duration kResponseTime = 120 * kj::SECONDS;
constexpr kj::Duration kIdleTime = 75 * kj::SECONDS;
constexpr uint64_t kMostBodyBytes = 256 << 10;

const char* StatusText(int status) {
  switch (status) {
    case 200:
      return "OK";
    case 308:
      return "Permanent Redirect";
    case 401:
      return "Unauthorized";
    case 403:
      return "Forbidden";
    case 404:
      return "Not Found";
    case 405:
      return "Method Not Allowed";
    case 409:
      return "Conflict";
    case 413:
      return "Content Too Large";
    case 503:
      return "Service Unavailable";
    default:
      return status < 500 ? "Bad Request" : "Internal Server Error";
  }
}

// KJ heeds neither sign. It passes on no version, but leaves the rest of the request line after the target.
bool AsksToClose(kj::StringPtr target, const kj::HttpHeaders& headers) {
  if (Trim(target.end() + 1) == "HTTP/1.0") return true;
  const kj::StringPtr options = headers.get(kj::HttpHeaderId::CONNECTION).orDefault("");
  return std::ranges::any_of(Split(options.cStr(), ','),
                             [](std::string_view option) { return EqualsIgnoreCase(Trim(option), "close"); });
}

class HttpConnection final : kj::HttpService, kj::HttpServerCallbacks, kj::HttpServerErrorHandler {
 public:
  HttpConnection(rpc::BufferedStream& stream, kj::Timer& timer, kj::HttpHeaderTable& table,
                 const HttpServer::Handler& handler)
      : stream_(stream),
        timer_(timer),
        table_(table),
        handler_(handler),
        server_(timer, table, *this,
                {.headerTimeout = kRequestTime,
                 .pipelineTimeout = kIdleTime,
                 .errorHandler = static_cast<kj::HttpServerErrorHandler&>(*this),
                 .callbacks = static_cast<kj::HttpServerCallbacks&>(*this)}) {}

  kj::Promise<void> Serve() {
    return server_.listenHttpCleanDrain(stream_).then([this](bool) -> kj::Promise<void> {
      if (!is_closing_) return kj::READY_NOW;
      // The client closes first. Until then the answer's end may lie in KJ's buffer for TLS, and closing on
      // unread bytes would reset the connection.
      stream_.shutdownWrite();
      return timer_.timeoutAfter(kRequestTime, DiscardInput());
    });
  }

 private:
  kj::Promise<void> request(kj::HttpMethod method, kj::StringPtr url, const kj::HttpHeaders& headers,
                            kj::AsyncInputStream& body, Response& response) override {
    is_closing_ = AsksToClose(url, headers);
    return Answer(method, url, headers, body)
        .then([this, &response](HttpResponse answer) { return Send(std::move(answer), response); })
        .then([this]() -> kj::Promise<void> {
          if (!is_closing_) return kj::READY_NOW;
          // KJ 0.9 would send "Connection: close" and then wait for another request.
          return rpc::MakeException(kj::Exception::Type::DISCONNECTED, "closing");
        });
  }

  bool shouldClose() override { return is_closing_; }

  // KJ throws for a body whose length it cannot tell, and would answer 500 with a stack trace.
  kj::Promise<void> handleApplicationError(kj::Exception error, kj::Maybe<Response&> unsent) override {
    if (error.getType() == kj::Exception::Type::DISCONNECTED) return kj::READY_NOW;
    KJ_IF_MAYBE (response, unsent) {
      is_closing_ = true;
      return Send({kTextType, "Content-Length or Transfer-Encoding is not valid\n", 400}, *response);
    }
    return kj::READY_NOW;
  }

  kj::Promise<void> DiscardInput() {
    return stream_.tryRead(discarded_.data(), 1, discarded_.size()).then([this](size_t count) {
      return count == 0 ? kj::READY_NOW : DiscardInput();
    });
  }

  kj::Promise<HttpResponse> Answer(kj::HttpMethod method, kj::StringPtr url, const kj::HttpHeaders& headers,
                                   kj::AsyncInputStream& body) {
    HttpRequest request{.is_post = method == kj::HttpMethod::POST,
                        .is_preflight = method == kj::HttpMethod::OPTIONS};
    if (!request.is_post && !request.is_preflight && method != kj::HttpMethod::GET &&
        method != kj::HttpMethod::HEAD) {
      return HttpResponse(kTextType, "only GET, HEAD and POST are supported\n", 405);
    }
    std::string body_type;
    std::string expectation;
    headers.forEach([&](kj::StringPtr name, kj::StringPtr value) {
      for (const auto& [wanted, into] : {std::pair("Host", &request.host),
                                         {"Origin", &request.origin},
                                         {"Authorization", &request.authorization},
                                         {"Content-Type", &body_type},
                                         {"Expect", &expectation}}) {
        if (EqualsIgnoreCase(name.cStr(), wanted)) *into = value.cStr();
      }
    });
    const std::string_view target(url.begin(), url.size());
    const size_t mark = std::min(target.find('?'), target.size());
    request.path = target.substr(0, mark);
    std::string query(target.substr(std::min(mark + 1, target.size())));
    if (!request.is_post || body.tryGetLength().orDefault(1) == 0) return Handle(std::move(request), query);

    if (body.tryGetLength().orDefault(0) > kMostBodyBytes)
      return HttpResponse(kTextType, "the body is over 256 KiB\n", 413);
    if (!StartsWithIgnoreCase(body_type, "application/x-www-form-urlencoded")) {
      return HttpResponse(kTextType, "a body must be application/x-www-form-urlencoded\n", 400);
    }
    const auto refuse = [](kj::Exception&&) -> kj::Promise<HttpResponse> {
      return HttpResponse(kTextType, "the body is over 256 KiB, malformed or too slow\n", 400);
    };
    // KJ leaves this to its caller.
    const std::string_view interim =
        EqualsIgnoreCase(expectation, "100-continue") ? "HTTP/1.1 100 Continue\r\n\r\n" : "";
    auto form = stream_.write(interim.data(), interim.size()).then([&body] {
      return body.readAllText(kMostBodyBytes + 1);
    });
    auto handle = [this, request = std::move(request), query = std::move(query)](kj::String text) mutable {
      return Handle(std::move(request), query + '&' + std::string(text.begin(), text.size()));
    };
    return timer_.timeoutAfter(kRequestTime, kj::mv(form)).then(std::move(handle), kj::cp(refuse));
  }

  kj::Promise<HttpResponse> Handle(HttpRequest request, std::string_view parameters) {
    try {
      request.parameters.Parse(parameters);
    } catch (const HttpError& error) {
      return HttpResponse(kTextType, error.what(), error.status());
    }
    return handler_(std::move(request));
  }

  kj::Promise<void> Send(HttpResponse answer, Response& response) {
    kj::HttpHeaders headers(table_);
    headers.set(kj::HttpHeaderId::CONTENT_TYPE, answer.type);
    headers.add("X-Content-Type-Options", "nosniff");
    if (!answer.security_policy.empty()) headers.add("Content-Security-Policy", answer.security_policy);
    for (const auto& [name, value] : answer.headers) headers.add(kj::StringPtr(name), kj::StringPtr(value));
    auto out = response.send(answer.status, StatusText(answer.status), headers, answer.body.size());
    auto body = kj::heap<std::string>(std::move(answer.body));
    auto written = out->write(body->data(), body->size());
    return timer_.timeoutAfter(kResponseTime, kj::mv(written)).attach(kj::mv(out), kj::mv(body));
  }

  rpc::BufferedStream& stream_;
  kj::Timer& timer_;
  kj::HttpHeaderTable& table_;
  const HttpServer::Handler& handler_;
  bool is_closing_ = false;
  std::array<char, 1024> discarded_;
  kj::HttpServer server_;
};

}  // namespace

HttpServer::HttpServer(kj::Timer& timer, Handler handler)
    : timer_(timer), handler_(std::move(handler)), table_(std::make_unique<kj::HttpHeaderTable>()) {}

HttpServer::~HttpServer() = default;

kj::Promise<void> HttpServer::Serve(rpc::BufferedStream& stream, std::function<kj::Promise<void>()> other) {
  return timer_.timeoutAfter(kRequestTime, stream.Peek())
      .then([this, &stream, other = std::move(other)](char first) {
        if (!IsAsciiAlpha(first)) return other();
        auto connection = kj::heap<HttpConnection>(stream, timer_, *table_, handler_);
        return connection->Serve().attach(kj::mv(connection));
      });
}

}  // namespace nuthatch::deploy
